"""The sentence-embedding model: fetched once into the user's model cache, and run on the CPU."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from radar_site.core.errors import RadarError

MODEL = "Xenova/all-MiniLM-L6-v2"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
DIMENSIONS = 384
MOST_TOKENS = 96
THREADS = 2  # The web server shares this machine.
WORDS_ALONE = "so ranking goes by words alone"

Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class Status:
    ready: bool
    detail: str


def _cached_files() -> list[str] | None:
    from huggingface_hub import try_to_load_from_cache

    paths = [path for name in FILES if isinstance(path := try_to_load_from_cache(MODEL, name), str)]
    return paths if len(paths) == len(FILES) else None


def status() -> Status:
    """Whether ranking by meaning is possible now. This makes no request."""
    if not settings.RADAR_EMBEDDINGS:
        return Status(False, f"RADAR_EMBEDDINGS is off, {WORDS_ALONE}.")
    if not find_spec("onnxruntime"):
        return Status(False, f"onnxruntime is not installed (it may have no build for this Python), {WORDS_ALONE}.")
    if not _cached_files():
        return Status(False, f"The embedding model {MODEL} is not downloaded, {WORDS_ALONE}.")
    return Status(True, f"Ranking by words and by meaning, with {MODEL}.")


def prepare() -> Status:
    """Download the model if it is wanted and missing. A failure is returned, since Radar works without it."""
    if settings.RADAR_EMBEDDINGS and find_spec("onnxruntime") and not _cached_files():
        from huggingface_hub import hf_hub_download

        logging.getLogger("radar").info("Downloading the embedding model %s (23 MB).", MODEL)
        try:
            for name in FILES:
                hf_hub_download(MODEL, name, token=False)
        except Exception as error:  # noqa: BLE001 - The hub's client lets its HTTP library's errors through.
            return Status(False, f"{MODEL} could not be downloaded ({type(error).__name__}), {WORDS_ALONE}.")
    return status()


@cache
def _load(model_path: str, tokenizer_path: str) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A short text is too little work to divide.
    try:
        tokenizer = Tokenizer.from_file(tokenizer_path)
        session = onnxruntime.InferenceSession(model_path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Neither library has an exception class of its own.
        raise RadarError(f"The embedding model at {model_path} is damaged, {WORDS_ALONE}. Delete it.") from error
    tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
    return session, tokenizer.compile()


def embed(texts: Sequence[str]) -> Vectors:
    """A unit vector for each text. Call it only when `status` is ready."""
    session, tokenizer = _load(*_cached_files() or ())

    def vector(tokens: list[int]) -> Vectors:
        ids = np.array([tokens], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean))

    # One text a call: the model quantises each batch as a whole, so in a batch a text's vector depends on the others.
    with ThreadPoolExecutor(THREADS) as threads:
        vectors = list(threads.map(vector, [tokenizer.encode(text).ids for text in texts]))
    return np.array(vectors, np.float32).reshape(-1, DIMENSIONS)
