package input

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// getPartPattern matches the names of Parquet part files, without the extension: those of
// Spark, Dask and Arrow (part-0), DuckDB (data_0), pandas (a UUID and a number) and
// Polars (00000000).
var getPartPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(part[-._]\d.*|data_\d+|[0-9a-f]{32}-\d+|0\d{7})$`)
})

// getShardPattern matches the names of Hugging Face's shards, such as train-00000-of-00002.
var getShardPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.+)-\d{5}-of-\d{5}(-[0-9a-f]+)?$`)
})

// Partition is a column that a directory named KEY=VALUE holds for the part files below it.
type Partition struct{ Key, Value string }

// FindDataset returns the path that names the table of which path is a part file, and the
// partitions of that file, outermost first. For any other file it returns path itself.
// That path need not exist: it is DIRECTORY.parquet, or SPLIT.parquet for the shards of a split.
func FindDataset(path string) (datasetPath string, partitions []Partition) {
	if Ext(path) != ".parquet" {
		return path, nil
	}
	stem := Stem(path)
	if match := getShardPattern().FindStringSubmatch(stem); match != nil {
		return filepath.Join(filepath.Dir(path), match[1]+".parquet"), nil
	}
	absolutePath, err := filepath.Abs(path)
	if err != nil {
		return path, nil
	}
	directory := filepath.Dir(absolutePath)
	for {
		key, value, isPartition := strings.Cut(filepath.Base(directory), "=")
		if !isPartition || key == "" {
			break
		}
		partitions = append(partitions, Partition{unescapePartition(key), unescapePartition(value)})
		directory = filepath.Dir(directory)
	}
	isNumberedPartition := len(partitions) > 0 && strings.Trim(stem, "0123456789") == ""
	if !isNumberedPartition && !getPartPattern().MatchString(stem) {
		return path, nil
	}
	slices.Reverse(partitions)
	return strings.TrimSuffix(directory, ".parquet") + ".parquet", partitions
}

func unescapePartition(text string) string {
	if text == "__HIVE_DEFAULT_PARTITION__" {
		return ""
	}
	if unescaped, err := url.PathUnescape(text); err == nil {
		return unescaped
	}
	return text
}
