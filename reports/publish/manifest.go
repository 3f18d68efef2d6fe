package publish

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ManifestName is the file in a report directory that lists the files that xrel wrote.
// It is hidden, so that it is never read as judgments or as a run.
const ManifestName = ".xrel.manifest.json"

const (
	manifestFormat  = "xrel report manifest"
	manifestVersion = 1
	maxManifestSize = 64 << 20
)

type manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Files has the SHA-256 of each file, by its slash-separated path in the directory.
	Files map[string]string `json:"files,omitempty"`
	// Parts names the subdirectories of a split report. Each has its own manifest.
	Parts []string `json:"parts,omitempty"`
}

// readManifest returns nil if directory has no manifest.
func readManifest(directory string) (*manifest, error) {
	manifestPath := filepath.Join(directory, ManifestName)
	info, err := os.Lstat(manifestPath)
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var m manifest
	if !info.Mode().IsRegular() || info.Size() > maxManifestSize {
		err = fmt.Errorf("it is not a regular file of at most %d MiB", maxManifestSize>>20)
	} else {
		err = m.load(manifestPath)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid manifest: %w\nDelete it and the earlier report's files, or write to another directory", manifestPath, err)
	}
	return &m, nil
}

func (m *manifest) load(manifestPath string) error {
	content, err := os.ReadFile(manifestPath)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, m); err != nil {
		return err
	}
	if m.Format != manifestFormat || m.Version != manifestVersion {
		return fmt.Errorf("its format is %q version %d, and this xrel reads %q version %d", m.Format, m.Version, manifestFormat, manifestVersion)
	}
	for name := range m.Files {
		if !isReportFileName(name) {
			return fmt.Errorf("%q is not the path of a report's file", name)
		}
	}
	for _, part := range m.Parts {
		if !isPlainName(part) {
			return fmt.Errorf("%q is not the name of a subdirectory", part)
		}
	}
	return nil
}

func (m manifest) write(w io.Writer) error {
	m.Format, m.Version = manifestFormat, manifestVersion
	if err := json.MarshalWrite(w, m, json.Deterministic(true), jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// isReportFileName reports whether a report directory can hold a file with this path.
func isReportFileName(name string) bool {
	switch directory, base := path.Split(name); directory {
	case "":
		return slices.Contains(mainFileNames, base)
	case tableFolder + "/", figureFolder + "/":
		return isPlainName(base) && slices.Contains(strings.Fields(Extensions), extension(base))
	}
	return false
}

// isPlainName reports whether name is one path element, and not a hidden one.
func isPlainName(name string) bool {
	return filepath.IsLocal(name) && !strings.ContainsAny(name, `/\`) && !strings.HasPrefix(name, ".")
}

// hashFile returns the SHA-256 of a regular file, or "" if path is not a readable one.
func hashFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}
