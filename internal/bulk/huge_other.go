//go:build !linux

package bulk

func adviseHuge([]byte) {}

func populate([]byte) {}
