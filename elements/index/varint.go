package index

import "math/bits"

// putVarint stores the varint of a value below 2^35 without a branch, and returns its size. It
// overwrites the first 8 bytes of out.
func putVarint(out []byte, value uint64) int {
	extra := uint(bits.Len64(value|1)-1) * 37 >> 8 // divided by 7
	value = value&0x7f | value<<1&(0x7f<<8) | value<<2&(0x7f<<16) | value<<3&(0x7f<<24) | value<<4&(0x7f<<32)
	littleEndian.PutUint64(out, value|0x80808080&(1<<(8*extra&63)-1))
	return int(extra) + 1
}
