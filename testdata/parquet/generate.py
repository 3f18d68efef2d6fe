"""Writes the Parquet files of this directory. Needs pandas and pyarrow."""
import pandas

pandas.DataFrame({"doc_id": ["d1", "d2"], "relevance": [2.0, 0.0]}).to_parquet("grades.parquet")
pandas.DataFrame({"query_id": [1, 1, 2], "doc_id": ["d1", "d2", "d3"], "relevance": [1, 0, 1]}).to_parquet("qrels.parquet")
pandas.DataFrame({"doc_id": ["d1", "d2"], "grade": [[1, 2], [0, 0]]}).to_parquet("lists.parquet")
pandas.DataFrame({"r1": [1, 0, 1], "r2": [1, 1, 0]}).to_parquet("wide.parquet")
pandas.DataFrame({"qid": [2, 1], "docno": ["d4", "d5"], "score": [0.5, 2.0]}).to_parquet("run-more.parquet")
pandas.DataFrame({"qid": [1, 1, 2], "docno": ["d2", "d1", "d3"], "score": [2.5, 1.5, 1.0]}).to_parquet("run.parquet")
