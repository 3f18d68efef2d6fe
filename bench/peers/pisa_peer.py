"""PISA as a peer, with the subcommands `terms` and `run` of LucenePeer.java.

Only native code is timed: PISA's batch retrieval, and Arrow's lookup of ids and writing.
"""

import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv
from pyterrier_pisa import PisaIndex, _pisathon

ALGORITHMS = ["maxscore", "block_max_maxscore", "block_max_wand"]
Queries = list[tuple[int, dict[str, float]]]


def open_index(directory: str) -> Any:
    return PisaIndex(directory, stemmer="none", stops="none")


def build_index(lines_path: str, directory: str) -> None:
    with open(lines_path, encoding="utf-8") as lines:
        units = ({"docno": str(i), "toks": Counter(line.split())} for i, line in enumerate(lines))
        open_index(directory).toks_indexer("toks", scale=1).index(units)


def retrieve_results(context: Any, algorithm: str, queries: Queries, k: int) -> tuple[float, dict[str, Any]]:
    """Returns the seconds of the retrieval, and the columns of its results."""
    types = {"result_qidxs": "i4", "result_docnos": "O", "result_ranks": "i4", "result_scores": "f4"}
    columns = {name: np.empty(len(queries) * k, dtype=dtype) for name, dtype in types.items()}
    start = time.perf_counter()
    count = _pisathon.retrieve(context, algorithm, queries, k=k, threads=1, query_weighted=1, pretokenised=True, **columns)
    return time.perf_counter() - start, {name: column[:count] for name, column in columns.items()}


def write_run(columns: dict[str, Any], ids: Any, run_path: str) -> float:
    """Returns the seconds of the writing."""
    units = columns["result_docnos"].astype(np.int32)
    start = time.perf_counter()
    rows = ids.take(units)
    table = pa.table(
        {
            "topic": columns["result_qidxs"],
            "iteration": pa.repeat("Q0", len(units)),
            "document": rows[0],
            "rank": columns["result_ranks"] + 1,
            "score": columns["result_scores"],
            "name": pa.repeat("bm25", len(units)),
            "path": rows[1],
        }
    )
    csv.write_csv(table, run_path, csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none"))
    return time.perf_counter() - start


def time_run(directory: str, ids_path: str, queries_path: str, k: str, run_path: str) -> None:
    """Prints the seconds of the fastest pass, with the algorithm that is fastest on a tenth of the queries."""
    retriever = open_index(directory).bm25(k1=1.2, b=0.75, query_weighted=True)
    context = retriever._ctxt
    documents, paths = zip(*(line.split() for line in Path(ids_path).read_text("utf-8").splitlines()))
    ids = pa.table({"document": documents, "path": paths})
    lines = Path(queries_path).read_text("utf-8").splitlines()
    queries = [(i, {term: float(n) for term, n in Counter(line.split()).items()}) for i, line in enumerate(lines, 1)]
    retrieve_results(context, ALGORITHMS[0], queries[::10], int(k))
    algorithm = min(ALGORITHMS, key=lambda name: retrieve_results(context, name, queries[::10], int(k))[0])
    durations = []
    for _ in range(2):
        Path(run_path).unlink(missing_ok=True)
        seconds, columns = retrieve_results(context, algorithm, queries, int(k))
        durations.append(seconds + write_run(columns, ids, run_path))
    print(min(durations))


if __name__ == "__main__":
    if sys.argv[1] == "terms":
        build_index(*sys.argv[2:])
    else:
        time_run(*sys.argv[2:])
