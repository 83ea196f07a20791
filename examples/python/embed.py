"""Adds a sentence embedding of one column to a table, as the columns e1 to e384.

    python3 embed.py texts.csv --column text > pool.csv

It downloads a sentence model, and needs: pip install huggingface_hub onnxruntime 'tokenizers>=1'
"""

import argparse
import csv
import sys

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"


def embed(sentences: list[str]) -> NDArray[np.float32]:
    """Returns each sentence's mean token vector, at unit length."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    network = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    vectors = []
    for tokens in tokenizer.encode_batch(sentences):
        ids = np.array([tokens.ids[: sum(tokens.attention_mask)]])  # Without the padding.
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vectors.append(network.run(None, inputs)[0][0].mean(axis=0))
    return np.array(vectors) / np.linalg.norm(vectors, axis=1, keepdims=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Prints a CSV table with sentence embeddings.")
    parser.add_argument("table", type=argparse.FileType(encoding="utf-8-sig"))
    parser.add_argument("--column", default="text", help="the column to embed (default: text)")
    arguments = parser.parse_args()
    header, *rows = filter(None, csv.reader(arguments.table))
    if arguments.column not in header:
        parser.error(f"there is no column {arguments.column!r}; give --column one of {header}")
    embedded = embed([row[header.index(arguments.column)] for row in rows])
    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow([*header, *(f"e{i + 1}" for i in range(embedded.shape[1]))])
    for row, vector in zip(rows, embedded, strict=True):
        output.writerow([*row, *(f"{value:.3f}" for value in vector)])
