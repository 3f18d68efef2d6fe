package index_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAnchorsEqualGeneratedLinks(t *testing.T) {
	const documentCount = 3000 // several batches
	for _, directory := range []string{"", "site/"} {
		random := rand.New(rand.NewPCG(6, 6))
		// Each form names the document whose number it is given.
		forms := []string{
			` href="` + directory + `d%d"`, ` xlink:href="d%d.xml#top"`, ` id='a' HREF = ' ./d%d.html '`, ` title="href=d0" href="../` + directory + `d%d.xml.gz"`,
			` href="%%64%d.xml?a=1&amp;b=/2"`, ` href="&#100;%d.xml"`, "\nhref=\"/" + directory + `d%d.xml"`,
		}
		nonLinks := []string{` href="https://example.org/d%d.xml"`, ` href="missing%d.xml"`, ` xhref="d%d.xml"`, ` href="#d%d"`, ` href=".gz" n="%d"`}
		incoming := make([][]string, documentCount)
		var markup strings.Builder
		for source := range documentCount {
			fmt.Fprintf(&markup, "<r id='%sd%d'>", directory, source)
			for range random.IntN(8) {
				target, linkText := random.IntN(documentCount/10), ""
				for range random.IntN(4) {
					linkText += fmt.Sprintf(" w%d", random.IntN(5))
				}
				fmt.Fprintf(&markup, "<a"+nonLinks[random.IntN(len(nonLinks))]+">w0</a>", target)
				fmt.Fprintf(&markup, "<a"+forms[random.IntN(len(forms))]+">the <b>%s</b></a>", target, linkText)
				if target != source {
					incoming[target] = append(incoming[target], linkText)
				}
			}
			markup.WriteString("</r>")
		}
		anchors, err := open(t, "<all>"+markup.String()+"</all>").Anchors()
		mustSucceed(t, err)
		for target, texts := range incoming {
			if wordCount := len(strings.Fields(strings.Join(texts, ""))); int(anchors.Links[target]) != len(texts) || int(anchors.Lengths[target]) != wordCount {
				t.Fatalf("document %d: got %d links with %d words, expected %q", target, anchors.Links[target], anchors.Lengths[target], texts)
			}
		}
		for _, phrase := range []string{"w0", "w4", "w1 w2", "w3 w0 w1", "w9"} {
			var expected, actual []string
			for target, texts := range incoming {
				if count := strings.Count(strings.Join(texts, "|"), phrase); count > 0 {
					expected = append(expected, fmt.Sprint(target, count))
				}
			}
			documents, counts := anchors.Postings(strings.Fields(phrase))
			for i := range documents {
				actual = append(actual, fmt.Sprint(documents[i], counts[i]))
			}
			if !slices.Equal(actual, expected) {
				t.Errorf("%s: got %v, expected %v", phrase, actual, expected)
			}
		}
	}
}

func TestDeeplyNestedLinksAreIgnored(t *testing.T) {
	anchors, err := open(t, "<all><r id='a'>"+strings.Repeat("<a href='b'>", 40)+"word"+strings.Repeat("</a>", 40)+"<a href='b'/></r><r id='b'/></all>").Anchors()
	mustSucceed(t, err)
	if anchors.Links[1] != 17 || anchors.Lengths[1] != 16 {
		t.Errorf("got %d links with %d words, expected 17 with 16", anchors.Links[1], anchors.Lengths[1])
	}
}
