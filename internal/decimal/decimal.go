// Package decimal formats the numbers of run files. Its output equals that of strconv, which it
// calls outside the common ranges, in about half the time.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

const asciiZeros = 0x3030303030303030

// splitDigits returns the 8 decimal digits of value < 1e8, one in each byte, from the lowest byte up.
func splitDigits(value uint64) uint64 {
	high := value / 10000
	quads := high | (value-high*10000)<<32
	high = quads * 10486 >> 20 & 0x0000007f0000007f // each half divided by 100
	pairs := high | (quads-high*100)<<16
	high = pairs * 103 >> 10 & 0x000f000f000f000f // each quarter divided by 10
	return high | (pairs-high*10)<<8
}

// smallInts has the digits of each index in its low bytes, and their number in its highest byte.
var smallInts = func() (table [1024]uint64) {
	for value := range table {
		digits, count := formatDigits(uint64(value))
		table[value] = digits | uint64(count)<<56
	}
	return table
}()

// formatDigits returns the ASCII digits of value < 1e8 from the lowest byte up, and their number.
func formatDigits(value uint64) (digits uint64, count int) {
	digits = splitDigits(value)
	leadingBits := bits.TrailingZeros64(digits|1<<56) &^ 7
	return (digits | asciiZeros) >> (leadingBits & 63), 8 - leadingBits/8
}

// AppendInt is strconv.AppendInt in base 10. It may overwrite up to 8 bytes of b's spare capacity.
func AppendInt(b []byte, value int) []byte {
	if uint(value) >= uint(len(smallInts)) {
		return appendLargeInt(b, value)
	}
	return binary.LittleEndian.AppendUint64(b, smallInts[value])[:len(b)+int(smallInts[value]>>56)]
}

func appendLargeInt(b []byte, value int) []byte {
	if uint(value) >= 1e8 {
		return strconv.AppendInt(b, int64(value), 10)
	}
	digits, count := formatDigits(uint64(value))
	return binary.LittleEndian.AppendUint64(b, digits)[:len(b)+count]
}

// The range of the binary exponent e of the values m·2^e, with m in [2^52, 2^53), that AppendFloat
// formats itself. They lie in [1/64, 2^19), where the format 'g' has no exponent.
const minExponent, maxExponent = -58, -34

// scale multiplies a value by 10^digitCount, where digitCount is the least for which adjacent
// floats with one exponent are at least 1 apart.
type scale struct {
	powerOfFive, powerOfTen uint64
	// padding is 10^(18 − digitCount), since digitCount is at most 18.
	padding uint64
	// shift is −(e + digitCount), so the scaled value is m·powerOfFive / 2^shift.
	shift uint
}

var scales = func() (table [maxExponent - minExponent + 1]scale) {
	for i := range table {
		s := scale{powerOfFive: 1, powerOfTen: 1, padding: 1e18, shift: uint(-minExponent - i)}
		for spacing := uint64(1) << s.shift; s.powerOfTen < spacing; {
			s = scale{s.powerOfFive * 5, s.powerOfTen * 10, s.padding / 10, s.shift - 1}
		}
		table[i] = s
	}
	return table
}()

// AppendFloat is strconv.AppendFloat(b, value, 'g', -1, 64): the shortest decimal that parses as
// value. It may overwrite up to 32 bytes of b's spare capacity.
func AppendFloat(b []byte, value float64) []byte {
	raw := math.Float64bits(value)
	mantissa, exponent := raw&(1<<52-1)|1<<52, int(raw>>52&0x7ff)-1075
	// A power of two has a narrower rounding interval below it than above.
	if exponent < minExponent || exponent > maxExponent || mantissa == 1<<52 {
		return strconv.AppendFloat(b, value, 'g', -1, 64)
	}
	// This is Giulietti's Schubfach, in a range where the products are exact. The scaled rounding
	// interval is from 1 to 10 wide, and its ends are not integers. So it holds at most one
	// multiple of 10, which is the shortest decimal; else that is the nearest integer.
	s := &scales[exponent-minExponent]
	high, low := bits.Mul64(mantissa, s.powerOfFive)
	shift := s.shift & 63
	whole, remainder := int64(high<<((64-shift)&63)|low>>shift), int64(low&(1<<shift-1))*2
	if remainder == 1<<shift {
		return strconv.AppendFloat(b, value, 'g', -1, 64) // two integers are equally near
	}
	lower, upper := whole+(remainder-int64(s.powerOfFive))>>(shift+1), whole+(remainder+int64(s.powerOfFive))>>(shift+1)
	scaled := uint64(whole + remainder>>shift)
	if multiple := uint64(upper) / 10 * 10; multiple > uint64(lower) {
		scaled = multiple
	}
	if value < 0 {
		b = append(b, '-')
	}
	integer := mantissa >> (uint(-exponent) & 63)
	return appendFraction(AppendInt(b, int(integer)), (scaled-integer*s.powerOfTen)*s.padding)
}

// appendFraction appends a point and the 18 digits of fraction without trailing zeros, or nothing for 0.
func appendFraction(b []byte, fraction uint64) []byte {
	if fraction == 0 {
		return b
	}
	first, rest := fraction/1e16, fraction%1e16
	b = append(b, '.', '0'+byte(first/10), '0'+byte(first%10))
	middle, last := splitDigits(rest/1e8), splitDigits(rest%1e8)
	b = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(b, middle|asciiZeros), last|asciiZeros)
	zeroCount := bits.LeadingZeros64(last) / 8
	if last == 0 {
		zeroCount += bits.LeadingZeros64(middle) / 8
	}
	if rest == 0 && first%10 == 0 {
		zeroCount++
	}
	return b[:len(b)-zeroCount]
}
