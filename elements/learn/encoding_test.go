package learn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/memory"
)

func TestValuesEqualThoseOfStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := strings.Fields("0 -0 -0.0 5. .5 -.5 +3 1e5 1E-7 0x1p3 007 999999999999999 9007199254740993 .00000000000001 .000000000000001 18446744073709551617")
	for range 5000 {
		texts = append(texts, strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(20)-6), 'f', random.IntN(18)-1, 64))
	}
	var file strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&file, "1 qid:%d 3:%s\t0:%[2]s 1:%[2]s\n", i%2, text)
	}
	d := must(Read(t.Context(), []string{"-"}, ReadOptions{Stdin: strings.NewReader(file.String())}))
	for i, text := range texts {
		expected := must(strconv.ParseFloat(text, 64))
		if row := d.Row(d.FileOrder[i]); math.Float64bits(row[0]) != math.Float64bits(expected) || row[1] != expected || row[2] != 0 || row[3] != expected {
			t.Fatalf("%s is read as %v", text, row)
		}
	}
	for _, text := range []string{"", "-", ".", "-.", "1.2.3", "1,5", "--1", "1-"} {
		if _, err := Read(t.Context(), []string{"-"}, ReadOptions{Stdin: strings.NewReader("1 qid:1 1:" + text + " 2:0\n")}); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestSizeLimitsApplyBeforeValuesAreAllocated(t *testing.T) {
	for expected, m := range map[string]matrix{
		"limit of 4,294,967,296 values": {rows: 500_000, lowest: 1, highest: 10_000, given: 1 << 30},
		"limit of 134,217,728 rows":     {rows: MaxRows + 1, lowest: 1, highest: 1, given: MaxRows},
	} {
		if err := m.checkSize(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
	istella := matrix{rows: 10_454_629, lowest: 1, highest: 220, given: 1 << 31, budget: 32 << 30}
	if err := istella.checkSize(); err != nil {
		t.Error(err)
	}
	istella.budget = 16 << 30
	if _, isExceeded := errors.AsType[*memory.ExceededError](istella.checkSize()); !isExceeded {
		t.Error("18 GB of values are accepted with a budget of 16 GiB")
	}
}
