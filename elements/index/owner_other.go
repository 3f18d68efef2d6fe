//go:build !unix

package index

import "io/fs"

// copyOwner does nothing: a new file inherits the access list of its directory.
func copyOwner(fs.FileInfo, string) {}
