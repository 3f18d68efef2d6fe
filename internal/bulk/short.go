package bulk

import "unsafe"

// ShortSize is the capacity with which [AppendShort] takes its fast path.
const ShortSize = 32

// AppendShort is append(b, short...). If short has a capacity of ShortSize and is no longer, it
// copies that many bytes into b's spare capacity. Unlike a copy of a variable size, that takes no
// call and no unpredictable branch. short must not overlap b's spare capacity within its length.
func AppendShort(b, short []byte) []byte {
	if len(short) > ShortSize || cap(short) < ShortSize || cap(b)-len(b) < ShortSize {
		return append(b, short...)
	}
	type half = [ShortSize / 2]byte // larger arrays are not copied through a register
	target, source := (*[2]half)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), len(b))), (*[2]half)(unsafe.Pointer(unsafe.SliceData(short)))
	target[0] = source[0]
	target[1] = source[1]
	return b[:len(b)+len(short)]
}
