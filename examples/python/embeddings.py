"""Learns from 60 labels which of Python's modules a line of documentation comes from.

It downloads a sentence model, and needs: pip install huggingface_hub onnxruntime 'tokenizers>=1'
"""

import importlib
import inspect

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

import prospect

MODEL = "Xenova/all-MiniLM-L6-v2"
MODULES = [
    "calendar",
    "logging",
    "math",
    "operator",
    "socket",
    "statistics",
    "threading",
    "zipfile",
]


def summaries(module: str) -> list[str]:
    """Returns the first line of the documentation of each function and method."""
    members = [one for _, one in inspect.getmembers(importlib.import_module(module))]
    classes = [one for one in members if inspect.isclass(one) and one.__module__ == module]
    members += [method for one in classes for method in vars(one).values()]
    texts = (inspect.getdoc(one) for one in members if inspect.isroutine(one))
    return sorted({text.splitlines()[0] for text in texts if text})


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


source_of = {line: module for module in MODULES for line in summaries(module)}
truth = np.array(list(source_of.values()))

learner = prospect.Learner(embed(list(source_of)), classes=MODULES)
for _ in range(6):
    rows = learner.ask(10)
    learner.tell(rows, truth[rows])  # A person would read these ten lines.

unread = np.setdiff1d(np.arange(len(truth)), learner.history["row"])
print(f"{len(unread)} lines were never read.")
print(f"accuracy: {np.mean(learner.predict()[unread] == truth[unread]):.2f}")
