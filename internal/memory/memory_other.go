//go:build !linux

package memory

func getAvailable(_, _ int64) int64 { return Unlimited }

func readPhysicalQuota() quota { return noQuota }

func readAddressSpaceQuota() quota { return noQuota }
