package search

import (
	"unsafe"

	"github.com/xrel/xrel/elements/index"
)

// Quantized score bounds are 15-bit integers. Four of them are the lanes of one uint64, so
// that one instruction adds or compares all four. Lane i is bits 16i to 16i + 15.
const (
	maxLevel     = 1<<15 - 1
	laneLowBits  = 0x0001_0001_0001_0001
	laneHighBits = 0x8000_8000_8000_8000
)

// rangeLanes has a lane for each unit of a range.
type rangeLanes [index.RangeSize / 4]uint64

// viewLevels returns the memory of lanes as one level for each lane. An index is only opened
// on a little-endian processor.
func viewLevels(lanes []rangeLanes) []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(lanes))), len(lanes)*index.RangeSize)
}

// spreadBits has, for each byte, two words whose lanes are its bits.
var spreadBits = func() (table [256][2]uint64) {
	for value := range table {
		for bit := range 8 {
			table[value][bit/4] |= uint64(value>>bit&1) << (bit % 4 * 16)
		}
	}
	return table
}()

// addRanges adds the level of each range's impact code to the lanes of the units in its mask.
func addRanges(unitLanes []rangeLanes, ranges []index.Range, levels *[index.ImpactCodes]uint16) {
	for _, r := range ranges {
		lanes, level := &unitLanes[r.Index], uint64(levels[uint8(r.Impact)])
		first, second, third, fourth := &spreadBits[uint8(r.Mask)], &spreadBits[uint8(r.Mask>>8)], &spreadBits[uint8(r.Mask>>16)], &spreadBits[r.Mask>>24]
		lanes[0] += first[0] * level
		lanes[1] += first[1] * level
		lanes[2] += second[0] * level
		lanes[3] += second[1] * level
		lanes[4] += third[0] * level
		lanes[5] += third[1] * level
		lanes[6] += fourth[0] * level
		lanes[7] += fourth[1] * level
	}
}

// getBias returns the word that, when added, sets the high bit of each lane that is at least level.
func getBias(level int) uint64 { return uint64(maxLevel+1-level) * laneLowBits }

// compare returns a mask of the lanes that reach the level of bias.
func (lanes *rangeLanes) compare(bias uint64) uint32 {
	low := (lanes[0]+bias)&laneHighBits>>15 | (lanes[1]+bias)&laneHighBits>>11 | (lanes[2]+bias)&laneHighBits>>7 | (lanes[3]+bias)&laneHighBits>>3
	high := (lanes[4]+bias)&laneHighBits>>15 | (lanes[5]+bias)&laneHighBits>>11 | (lanes[6]+bias)&laneHighBits>>7 | (lanes[7]+bias)&laneHighBits>>3
	// Bit 16i + 4w now holds lane i of word w. These shifts move it to bit 4w + i.
	low, high = low|low>>30, high|high>>30
	return uint32(uint16(low|low>>15)) | uint32(high|high>>15)<<16
}
