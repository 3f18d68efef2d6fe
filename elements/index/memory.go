package index

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// ParseMemory reads a value of [BuildOptions.Memory] such as "256M" or "1.5GiB", and returns it in bytes.
func ParseMemory(size string) (int64, error) {
	match := regexp.MustCompile(`^(?i)(\d{1,6}(?:\.\d+)?)\s*([MG])(?:i?B)?$`).FindStringSubmatch(size)
	if match == nil {
		return 0, errors.New("write a size such as 256M or 4G")
	}
	amount, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only numbers
	byteCount := amount * (1 << 20)
	if strings.EqualFold(match[2], "G") {
		byteCount = amount * (1 << 30)
	}
	if byteCount < MinMemory {
		return 0, fmt.Errorf("building needs at least %dM", MinMemory>>20)
	}
	return int64(byteCount), nil
}
