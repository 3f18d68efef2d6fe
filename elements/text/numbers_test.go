package text_test

import (
	"slices"
	"testing"

	"github.com/xrel/xrel/elements/text"
)

func TestFindNumber(t *testing.T) {
	for content, expected := range map[string][]float64{
		"2005": {2005}, "-3.5 C": {-3.5}, "−4": {-4}, "pp. 10-20": {10}, "COVID-19": {19}, "none": nil, "1.200": {1.2}, "1.2.3": {1.2}, "1,2,3": {1},
		"20,5": {20.5}, "0,125": {0.125}, "$1,200": {1200, 1.2}, "1,234,567": {1234567}, "1,234.5": {1234.5}, "1.234,5": {1234.5}, "12 500 km": {12500}, "2005 123": {2005},
		"2005-06-01": {2005}, "12 March 2005": {2005}, "March 12, 2005": {2005}, "12/03/2005": {2005}, "03/2005": {2005}, "Tue, 1 Mar 2005": {2005}, "12 issues 2005": {12},
	} {
		if actual := text.FindNumber(content); !slices.Equal(actual, expected) {
			t.Errorf("FindNumber(%q) = %v, expected %v", content, actual, expected)
		}
	}
}
