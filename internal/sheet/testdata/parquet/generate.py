"""Writes the Parquet fixtures of this directory. Needs pandas, pyarrow, polars, duckdb, datasets and fastparquet."""
import datetime
import decimal

import datasets
import duckdb
import numpy
import pandas
import polars
import pyarrow
import pyarrow.parquet

frame = pandas.DataFrame({
    "topic": [1, 1, 2, 2],
    "doc": ["d1", " d2 ", "dé", None],
    "grade": [2.0, None, 0.5, 0.0],
    "seen": [True, False, False, True],
})
for codec in ["none", "snappy", "gzip", "brotli", "zstd", "lz4"]:
    frame.to_parquet(f"plain-{codec}.parquet", compression=codec)
frame.to_parquet("plain-groups.parquet", row_group_size=3, data_page_version="2.0", use_dictionary=False)
frame.astype({"doc": "category", "topic": "category", "grade": "float32"}).to_parquet("plain-categorical.parquet")
frame.to_parquet("plain-delta.parquet", use_dictionary=False, column_encoding={
    "topic": "DELTA_BINARY_PACKED", "doc": "DELTA_BYTE_ARRAY", "grade": "BYTE_STREAM_SPLIT"})
frame.to_parquet("plain-fastparquet.parquet", engine="fastparquet")
frame.set_index(["topic", "doc"]).to_parquet("plain-multiindex.parquet")
polars.from_pandas(frame, nan_to_null=False).write_parquet("plain-polars.parquet")
duckdb.sql("copy (from frame) to 'plain-duckdb.parquet'")
duckdb.sql("copy (from frame) to 'plain-duckdb2.parquet' (parquet_version v2, compression zstd)")

pandas.DataFrame({"a": [1, 0]}, index=["d1", "d2"]).to_parquet("index-unnamed.parquet")
pandas.DataFrame({"a": [1, 0]}, index=pandas.RangeIndex(10, 13, 2, name="doc")).to_parquet("index-range.parquet")
frame.iloc[:0].to_parquet("empty.parquet")

moment = datetime.datetime(2024, 2, 29, 13, 5, 7, 250000)
pyarrow.parquet.write_table(pyarrow.table({
    "local": pyarrow.array([moment, None], pyarrow.timestamp("ms")),
    "utc": pyarrow.array([moment, datetime.datetime(1969, 12, 31, 23, 59, 59, 500000)], pyarrow.timestamp("ns", "UTC")),
    "date": [moment.date(), None],
    "time": [moment.time(), None],
    "decimal": [decimal.Decimal("-1.50"), decimal.Decimal("20.00")],
    "uint64": pyarrow.array([2**64 - 1, 0], pyarrow.uint64()),
    "uint32": pyarrow.array([2**32 - 1, 0], pyarrow.uint32()),
    "half": numpy.array([1.5, -3], numpy.float16),
    "float": pyarrow.array([0.1, float("nan")], pyarrow.float32()),
    "binary": [b"\xff\x00", b"text"],
    "null": [None, None],
}), "types.parquet")
pyarrow.parquet.write_table(pyarrow.table({"at": [moment]}), "int96.parquet", use_deprecated_int96_timestamps=True)
pyarrow.parquet.write_table(pyarrow.table({
    "meta": [{"by": "a", "at": {"day": 1}, "tags": ["x"]}, None, {"by": None, "at": None, "tags": []}],
    "matrix": [[[1, None], [], None, [3]], None, []],
    "spans": [[{"start": 0, "label": 'a"b', "ids": [1, 2]}, None], [{"start": 2, "label": None, "ids": None}], None],
    "grades": pyarrow.array([[("d1", 1.0), ("d2", None)], [], None], pyarrow.map_(pyarrow.string(), pyarrow.float64())),
}), "nested.parquet")

# 2,000 rows repeat a text of 1 MiB.
pyarrow.parquet.write_table(pyarrow.table({
    "text": pyarrow.DictionaryArray.from_arrays(numpy.zeros(2000, numpy.int32), ["x" * 2**20]),
}), "bomb-dictionary.parquet", compression="zstd", write_statistics=False, dictionary_pagesize_limit=2**22)

labelled = datasets.Dataset.from_dict({"doc": ["d1", "d2", "d3"], "label": [0, 1, -1]})
labelled.cast_column("label", datasets.ClassLabel(names=["relevant", "irrelevant"])).to_parquet("classlabel.parquet")
