package main

import (
	"net/url"
	"strings"
	"testing"
)

func TestAPIRejectsUnsupportedSyntax(t *testing.T) {
	_, link := newParkingCampaign(t)
	for _, endpoint := range []string{"search", "lattice"} {
		path := endpoint + "?topic=1&q=" + url.QueryEscape("parking^0")
		status, answer := call(link, "GET", path, "")
		if message, _ := answer["error"].(string); status != 400 || !strings.Contains(message, "term weight") {
			t.Errorf("%s: status %d, %v; expected 400 for the term weight", path, status, answer)
		}
		if status, answer := call(link, "GET", path+"&literal=true", ""); status != 200 {
			t.Errorf("%s with literal=true: status %d, %v", path, status, answer)
		}
	}
}
