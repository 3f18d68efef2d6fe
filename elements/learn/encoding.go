package learn

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// encodedRows holds parsed rows until the size of their matrix is known. It takes 1 to 4 bytes
// for a typical value, and none for an omitted one.
//
// Each value starts with a tag. The tag of a decimal has the number of fractional digits in
// its upper half, then a sign bit, and then the length of the little-endian mantissa that
// follows. A row's first value is of feature 1, and each other one of the next feature.
type encodedRows []byte

const (
	// A decimal within these limits is the correctly rounded quotient of two exact floats.
	maxDecimalDigits, maxFractionDigits = 15, 14

	signFlag = 8
	// floatTag precedes the 8 bytes of any other value.
	floatTag = 0xF0
	// numberTag precedes the 2 bytes of the next value's feature number.
	numberTag = 0xF1
	rowEndTag = 0xF2
	// encodingPadding follows the last row, so that each mantissa can be loaded as 8 bytes.
	encodingPadding = 8
)

// divisors is indexed by the upper 5 bits of a decimal's tag.
var divisors = [32]float64{1, -1, 1e1, -1e1, 1e2, -1e2, 1e3, -1e3, 1e4, -1e4, 1e5, -1e5, 1e6, -1e6, 1e7, -1e7,
	1e8, -1e8, 1e9, -1e9, 1e10, -1e10, 1e11, -1e11, 1e12, -1e12, 1e13, -1e13, 1e14, -1e14}

// appendDecimal appends the value at the start of text, such as "-12.5", and returns its length.
// If the first word has another form or too many digits, it returns e and 0.
func (e encodedRows) appendDecimal(text string) (_ encodedRows, length int) {
	var tag byte
	if text != "" && text[0] == '-' {
		tag, length = signFlag, 1
	}
	mantissa, start, fractionDigits := uint64(0), length, 0
	for ; length < len(text) && text[length]-'0' <= 9; length++ {
		mantissa = 10*mantissa + uint64(text[length]-'0')
	}
	digits := length - start
	if length < len(text) && text[length] == '.' {
		for length++; length < len(text) && text[length]-'0' <= 9; length++ {
			mantissa, fractionDigits = 10*mantissa+uint64(text[length]-'0'), fractionDigits+1
		}
	}
	if digits += fractionDigits; digits == 0 || digits > maxDecimalDigits || fractionDigits > maxFractionDigits || length < len(text) && text[length] > ' ' {
		return e, 0
	}
	byteCount := (bits.Len64(mantissa) + 7) / 8
	tag |= byte(fractionDigits<<4 | byteCount)
	return binary.LittleEndian.AppendUint64(e, mantissa<<8|uint64(tag))[:len(e)+1+byteCount], length
}

func (e encodedRows) appendFloat(value float64) encodedRows {
	return binary.LittleEndian.AppendUint64(append(e, floatTag), math.Float64bits(value))
}

func (e encodedRows) appendNumber(number int) encodedRows {
	return binary.LittleEndian.AppendUint16(append(e, numberTag), uint16(number))
}

// decodeRow stores the first row in row, whose index 0 is the feature firstNumber, and returns
// the remaining rows.
func (e encodedRows) decodeRow(row []float64, firstNumber int) encodedRows {
	for offset, index := 0, 1-firstNumber; ; {
		word := binary.LittleEndian.Uint64(e[offset:])
		switch tag := byte(word); {
		case tag < floatTag:
			byteCount := int(tag % signFlag)
			row[index] = float64(int64(word>>8&(1<<(8*byteCount)-1))) / divisors[tag/signFlag]
			offset, index = offset+1+byteCount, index+1
		case tag == floatTag:
			row[index] = math.Float64frombits(binary.LittleEndian.Uint64(e[offset+1:]))
			offset, index = offset+9, index+1
		case tag == numberTag:
			offset, index = offset+3, int(uint16(word>>8))-firstNumber
		default:
			return e[offset+1:]
		}
	}
}
