"""Adds a sentence embedding of the column `text` to a table, as the columns e1 to e384.

    python3 embed.py < texts.csv > pool.csv

It downloads a sentence model, and needs: pip install huggingface_hub onnxruntime 'tokenizers>=1'
"""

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
    header, *rows = csv.reader(sys.stdin)
    embedded = embed([row[header.index("text")] for row in rows])
    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow([*header, *(f"e{i + 1}" for i in range(embedded.shape[1]))])
    for row, vector in zip(rows, embedded, strict=True):
        output.writerow([*row, *(f"{value:.3f}" for value in vector)])
