package sheet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"
)

const (
	// maxDecimalBytes and maxDecimalScale are those of Arrow's widest decimal.
	maxDecimalBytes = 32
	maxDecimalScale = 76

	timeLayout      = "15:04:05.999999999"
	timestampLayout = time.DateOnly + "T" + timeLayout
)

// formatValues returns the first count values of a leaf as text.
func formatValues(leaf *parquet.Column, data encoding.Values, count int) packedTexts {
	logicalType := getLogicalType(leaf)
	var appendText func(buffer []byte, index int) []byte
	switch data.Kind() {
	case encoding.Boolean:
		bits := data.Boolean()
		appendText = func(buffer []byte, i int) []byte { return strconv.AppendBool(buffer, bits[i/8]>>(i%8)&1 == 1) }
	case encoding.Int32:
		values, appendInteger := data.Int32(), selectIntegerFormatter(logicalType, math.MaxUint32)
		appendText = func(buffer []byte, i int) []byte { return appendInteger(buffer, int64(values[i])) }
	case encoding.Int64:
		values, appendInteger := data.Int64(), selectIntegerFormatter(logicalType, math.MaxUint64)
		appendText = func(buffer []byte, i int) []byte { return appendInteger(buffer, values[i]) }
	case encoding.Int96:
		values := data.Int96()
		appendText = func(buffer []byte, i int) []byte { return appendInt96(buffer, values[i]) }
	case encoding.Float:
		values := data.Float()
		appendText = func(buffer []byte, i int) []byte { return appendFloat(buffer, float64(values[i]), 32) }
	case encoding.Double:
		values := data.Double()
		appendText = func(buffer []byte, i int) []byte { return appendFloat(buffer, values[i], 64) }
	case encoding.FixedLenByteArray:
		values, size := data.FixedLenByteArray()
		appendText = func(buffer []byte, i int) []byte { return appendBytes(buffer, values[i*size:(i+1)*size], logicalType) }
	default:
		values, offsets := data.ByteArray()
		if _, isDecimal := logicalType.(*format.DecimalType); !isDecimal {
			return packByteArrays(values, offsets[:count+1])
		}
		appendText = func(buffer []byte, i int) []byte {
			return appendBytes(buffer, values[offsets[i]:offsets[i+1]], logicalType)
		}
	}
	return packTexts(count, appendText)
}

// isJSONLiteral reports whether the values of a leaf are numbers or booleans.
func isJSONLiteral(leaf *parquet.Column) bool {
	switch getLogicalType(leaf).(type) {
	case *format.IntType, *format.DecimalType, *format.Float16Type, *format.NullType:
		return true
	case nil:
		kind := leaf.Type().Kind()
		return kind != parquet.ByteArray && kind != parquet.FixedLenByteArray && kind != parquet.Int96
	}
	return false
}

// selectIntegerFormatter returns the formatter for integers whose unsigned form has the bits of mask.
func selectIntegerFormatter(logicalType format.LogicalTypeValue, mask uint64) func([]byte, int64) []byte {
	switch t := logicalType.(type) {
	case *format.IntType:
		if !t.IsSigned {
			return func(buffer []byte, n int64) []byte { return strconv.AppendUint(buffer, uint64(n)&mask, 10) }
		}
	case *format.DecimalType:
		return func(buffer []byte, n int64) []byte { return appendDecimal(buffer, big.NewInt(n), t.Scale) }
	case *format.DateType:
		return func(buffer []byte, days int64) []byte {
			return time.Unix(days*24*60*60, 0).UTC().AppendFormat(buffer, time.DateOnly)
		}
	case *format.TimeType:
		return makeTimeFormatter(t.Unit, timeLayout)
	case *format.TimestampType:
		if t.IsAdjustedToUTC {
			return makeTimeFormatter(t.Unit, time.RFC3339Nano)
		}
		return makeTimeFormatter(t.Unit, timestampLayout)
	}
	return func(buffer []byte, n int64) []byte { return strconv.AppendInt(buffer, n, 10) }
}

func makeTimeFormatter(unit format.TimeUnit, layout string) func([]byte, int64) []byte {
	nanoseconds := int64(unit.Value.Duration())
	perSecond := int64(time.Second) / nanoseconds
	return func(buffer []byte, n int64) []byte {
		return time.Unix(n/perSecond, n%perSecond*nanoseconds).UTC().AppendFormat(buffer, layout)
	}
}

// appendInt96 formats Spark's timestamp: nanoseconds of the day, and the Julian day.
func appendInt96(buffer []byte, value deprecated.Int96) []byte {
	const unixEpochJulianDay = 2440588
	seconds := (int64(value[2]) - unixEpochJulianDay) * 24 * 60 * 60
	return time.Unix(seconds, int64(value[1])<<32|int64(value[0])).UTC().AppendFormat(buffer, timestampLayout)
}

// appendFloat appends nothing for NaN, which pandas and Polars use for a missing value.
func appendFloat(buffer []byte, value float64, bitSize int) []byte {
	switch magnitude := math.Abs(value); {
	case math.IsNaN(value):
		return buffer
	case magnitude < 1<<53 && value == math.Trunc(value):
		return strconv.AppendInt(buffer, int64(value), 10)
	case magnitude < 1e-6 || magnitude >= 1e21:
		return strconv.AppendFloat(buffer, value, 'g', -1, bitSize)
	}
	return strconv.AppendFloat(buffer, value, 'f', -1, bitSize)
}

func appendBytes(buffer, value []byte, logicalType format.LogicalTypeValue) []byte {
	switch t := logicalType.(type) {
	case *format.DecimalType:
		if len(value) > maxDecimalBytes {
			break
		}
		unscaled := new(big.Int).SetBytes(value)
		if len(value) > 0 && value[0] >= 0x80 { // two's complement
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
		}
		return appendDecimal(buffer, unscaled, t.Scale)
	case *format.UUIDType:
		return fmt.Appendf(buffer, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:])
	case *format.Float16Type:
		return appendFloat(buffer, decodeFloat16(binary.LittleEndian.Uint16(value)), 32)
	}
	return appendBinary(buffer, value)
}

// appendDecimal omits trailing zeros, so that the grade 2.00 is the grade 2.
func appendDecimal(buffer []byte, unscaled *big.Int, scale int32) []byte {
	if scale <= 0 || scale > maxDecimalScale {
		return unscaled.Append(buffer, 10)
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	text := new(big.Rat).SetFrac(unscaled, divisor).FloatString(int(scale))
	return append(buffer, strings.TrimSuffix(strings.TrimRight(text, "0"), ".")...)
}

func decodeFloat16(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&0x1f), float64(bits&0x3ff)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
