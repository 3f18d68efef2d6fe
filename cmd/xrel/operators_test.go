package main

import (
	"net/url"
	"strings"
	"testing"
)

func TestAPISearchesWithOperators(t *testing.T) {
	_, link := newParkingCampaign(t)
	for _, endpoint := range []string{"search", "lattice"} {
		path := endpoint + "?topic=1&q=" + url.QueryEscape(`+body:parking^0.9 "parking zeppelin"~3`)
		if status, answer := call(link, "GET", path, ""); status != 200 || endpoint == "search" && len(answer["results"].([]any)) == 0 {
			t.Errorf("%s: status %d, %v; expected results", path, status, answer)
		}
		status, answer := call(link, "GET", endpoint+"?topic=1&q=author:parking", "")
		if message, _ := answer["error"].(string); status != 400 || !strings.Contains(message, "its fields are body, title") {
			t.Errorf("%s: status %d, %v; expected 400 with the index's fields", endpoint, status, answer)
		}
	}
}
