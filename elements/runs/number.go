package runs

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/swar"
	"github.com/xrel/xrel/internal/words"
)

// maxExactDigits is the most decimal digits that a float64 always holds exactly.
const maxExactDigits = 15

var powersOfTen = [maxExactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// numberWindow is text that starts with a number. Its fixed size removes the bounds checks.
type numberWindow [32]byte

// scanDigits appends the digits from w[start] on to those of value, and returns where they end.
// It stops at w[20].
func (w *numberWindow) scanDigits(start uint, value int64) (_ int64, end uint) {
	for end = start; end < 20 && w[end]-'0' < 10; end++ {
		value = 10*value + int64(w[end]-'0')
	}
	return value, end
}

// scanDecimal reads a number such as -12.5, and returns its length. That is 0 if it has no digits,
// or more than maxExactDigits. Otherwise the digits and the power of ten are exact, so their
// quotient is what strconv gives in several times as long.
func (w *numberWindow) scanDecimal() (value float64, length uint) {
	sign, start := 1.0, uint(0)
	if w[0] == '-' {
		sign, start = -1, 1
	}
	digits, point := w.scanDigits(start, 0)
	if point > maxExactDigits || point == start {
		return 0, 0
	}
	if w[point] != '.' {
		return sign * float64(digits), point
	}
	chunk := binary.LittleEndian.Uint64(w[point+1:]) ^ '0'*swar.LowBits
	count := uint(swar.FindFirst((chunk + (0x80-10)*swar.LowBits | chunk) & swar.HighBits))
	if count < swar.Width && point+count <= maxExactDigits {
		// The shift drops the bytes that follow the digits.
		fraction := joinDigits(chunk << 8 << ((56 - 8*count) & 63))
		return (float64(digits)*powersOfTen[count] + float64(fraction)) / (sign * powersOfTen[count]), point + 1 + count
	}
	digits, end := w.scanDigits(point+1, digits)
	if end-start-1 > maxExactDigits {
		return 0, 0
	}
	return sign * float64(digits) / powersOfTen[end-point-1], end
}

// joinDigits returns the number whose eight digits are the bytes of chunk, with the first in the lowest bits.
func joinDigits(chunk uint64) int64 {
	chunk = chunk * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	chunk = chunk * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(chunk * (10000<<32 + 1) >> 32)
}

func parseScore(text string) (float64, error) {
	var window numberWindow
	copy(window[:], text)
	if score, length := window.scanDecimal(); length > 0 && int(length) == len(text) {
		return score, nil
	}
	score, err := strconv.ParseFloat(text, 64)
	if err != nil {
		score, err = strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	}
	if err != nil || math.IsNaN(score) {
		return 0, fmt.Errorf("the score %s is not a number", words.Quote(text))
	}
	return score, nil
}

// parseDigits is the fast path for unsigned integers of one to nine digits.
func parseDigits(text string) (n int, ok bool) {
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = 10*n + int(digit)
	}
	return n, len(text) > 0 && len(text) < 10
}

func parseCount(what, text string) (int, error) {
	if n, ok := parseDigits(text); ok {
		return n, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("the %s %s is not a whole number from 0; a run's name cannot have spaces", what, words.Quote(text))
	}
	return int(n), nil
}
