"""Reads judgments with pandas, and prints the number of grades that each assessor gave.

usage: reading.py parquet|jsonl|jsonl-pyarrow|label-studio FILE
       reading.py convert FILE.csv FILE.parquet FILE.jsonl
"""
import json
import sys

import pandas


def read_label_studio(path):
    # A comprehension is several times faster than pandas.json_normalize.
    with open(path, encoding="utf-8") as file:
        tasks = json.load(file)
    return pandas.DataFrame(
        [
            (task["id"], annotation["completed_by"], result["value"]["choices"][0])
            for task in tasks
            for annotation in task["annotations"]
            if not annotation["was_cancelled"]
            for result in annotation["result"]
        ],
        columns=["item", "assessor", "label"],
    )


def main(mode, path, *output_paths):
    if mode == "convert":
        frame = pandas.read_csv(path)
        frame.to_parquet(output_paths[0])
        frame.to_json(output_paths[1], orient="records", lines=True)
        return
    if mode == "parquet":
        frame = pandas.read_parquet(path)
    elif mode == "jsonl":
        frame = pandas.read_json(path, lines=True)
    elif mode == "jsonl-pyarrow":
        frame = pandas.read_json(path, lines=True, engine="pyarrow")
    else:
        frame = read_label_studio(path)
    for assessor, count in frame.groupby("assessor")["label"].count().items():
        print(f"{assessor},assessor,{count},0")


main(*sys.argv[1:])
