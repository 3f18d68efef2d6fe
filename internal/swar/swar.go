// Package swar tests eight bytes at a time in a uint64 (SIMD within a register).
//
// A match is a uint64 in which the high bit of each matching byte is set.
package swar

import "math/bits"

const (
	// Width is the number of bytes in a chunk.
	Width = 8
	// LowBits and HighBits have the lowest and the highest bit of each byte.
	LowBits  = 0x0101010101010101
	HighBits = 0x8080808080808080
)

// Load returns the first [Width] bytes of text, with the first in the lowest bits.
func Load(text string) uint64 {
	_ = text[7]
	return uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
		uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
}

// MatchBelow matches the bytes below limit, which is at most 128. Only the first match is
// exact: later bytes may match falsely.
func MatchBelow(chunk uint64, limit byte) uint64 {
	return (chunk - LowBits*uint64(limit)) &^ chunk & HighBits
}

// MatchByte matches the bytes that equal value. Only the first match is exact.
func MatchByte(chunk uint64, value byte) uint64 { return MatchBelow(chunk^LowBits*uint64(value), 1) }

// MatchRange matches exactly the bytes from low to high, both inclusive and below 128.
func MatchRange(chunk uint64, low, high byte) uint64 {
	ascii := chunk &^ HighBits
	return (ascii + LowBits*uint64(0x80-low)) &^ (ascii + LowBits*uint64(0x7f-high)) &^ chunk & HighBits
}

// FindFirst returns the index of the first byte in a match, or [Width] if there is none.
func FindFirst(match uint64) int { return bits.TrailingZeros64(match) >> 3 }

// KeepBefore clears the bytes of chunk from the first of a match on. match must not be 0.
func KeepBefore(chunk, match uint64) uint64 { return chunk & ((match ^ (match - 1)) >> Width) }

// PackBits returns a match with one bit for each byte.
func PackBits(match uint64) uint64 { return match * 0x0002040810204081 >> 56 }
