package cli

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in release builds.
var release string

// GetVersion returns the version of this build.
func GetVersion() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	} else if release == "" {
		return "(development build)"
	}
	return release
}
