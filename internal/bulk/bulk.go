// Package bulk allocates the large slices that hold columns of data.
package bulk

import (
	"unsafe"

	"github.com/xrel/xrel/internal/memory"
)

// hugePage is the size of the large pages that a system may offer.
const hugePage = 2 << 20

// minResidentSize is a size from which the runtime aligns allocations to pages.
const minResidentSize = 64 << 10

// Make is make([]T, length, capacity). It asks for huge pages for a large slice:
// touching fresh memory 4 KiB at a time can take longer than the work done in it.
func Make[T any](length, capacity int) []T {
	var zero T
	size := capacity * int(unsafe.Sizeof(zero))
	if size < hugePage {
		return make([]T, length, capacity)
	}
	memory.GuardAllocation(int64(size))
	s := make([]T, length, capacity)
	adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size))
	return s
}

// MakeResident is make([]T, length) for a slice that will soon be written throughout. It maps a
// large one in one system call. A hash table, which reads before it writes, would take two faults a page.
func MakeResident[T any](length int) []T {
	s := Make[T](length, length)
	var zero T
	if size := length * int(unsafe.Sizeof(zero)); size >= minResidentSize {
		populate(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), size))
	}
	return s
}

// Room returns s with room for n more. It doubles where append would add a quarter,
// which for large slices copies five times as much.
func Room[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return grow(s, n)
}

func grow[T any](s []T, n int) []T { return append(Make[T](0, max(2*cap(s), len(s)+n)), s...) }

// String returns b as a string without copying. b must not change afterwards.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns the bytes of s without copying. They must not be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Offset returns the index at which part starts in text. part must be a substring of text, and not empty.
func Offset(text, part string) int {
	return int(uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.StringData(text))))
}
