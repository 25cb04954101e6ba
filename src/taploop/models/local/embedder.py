"""A small sentence encoder on the CPU."""

import os
import threading
import weakref
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from taploop.errors import ServiceError

DEFAULT = "Xenova/all-MiniLM-L6-v2"
# The ranker's weights were learned on these files.
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
HUB_SECONDS = 30
MAX_TOKENS = 48
CACHED_TEXTS = 8192  # 13 MB of vectors.

Vectors = NDArray[np.float32]


class Embedder:
    """Loads on first use. Safe to share between threads."""

    def __init__(self, model: str = DEFAULT) -> None:
        self.model = model
        self._fetching, self._running = threading.Lock(), threading.RLock()
        # Python aborts if it exits while a daemon thread is inside ONNX Runtime, so exit waits its turn.
        weakref.finalize(self, self._running.acquire)
        self._files: list[str] = []
        self._loaded: tuple[Any, Any] | None = None
        self._vector = lru_cache(CACHED_TEXTS)(self._encode)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a row, so that a dot product is a cosine."""
        return np.stack([self._vector(text) for text in texts]) if texts else self.embed([""])[:0]

    def warm(self) -> None:
        self.embed([""])

    def close(self) -> None:
        with self._running:
            self._loaded = None
        self._vector.cache_clear()

    def _encode(self, text: str) -> Vectors:
        with self._fetching:
            self._files = self._files or [_file(self.model, name) for name in FILES]
        with self._running:
            self._loaded = self._loaded or _load(self.model, *self._files)
            return _run(*self._loaded, text)


def _run(tokenizer: Any, session: Any, text: str) -> Vectors:
    """One text a run: the model quantises by the batch, so neighbours would change a text's vector."""
    ids = tokenizer.encode(text[: MAX_TOKENS * 8].encode(errors="replace").decode()).ids
    row = np.array([ids], dtype=np.int64)
    inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
    tokens = session.run(None, {port.name: inputs[port.name] for port in session.get_inputs()})[0][0]
    vector: Vectors = tokens.mean(axis=0)
    return vector / np.linalg.norm(vector)


def _load(model: str, vocabulary: str, weights: str) -> tuple[Any, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, at import.
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A few words are too little work to share out.
    try:
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        return tokenizer.compile(), session
    except Exception as error:  # Neither library has an error class of its own to catch.
        raise ServiceError(
            f"The local model {model} cannot be loaded ({_first_line(error)}); "
            f"its folder must hold {' and '.join(FILES)}, undamaged."
        ) from error


def _file(model: str, name: str) -> str:
    folder = Path(model).expanduser()
    if folder.is_dir() or folder.is_absolute() or model.startswith("."):
        return str(folder / name)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Read once, at import.
    import huggingface_hub as hub
    from huggingface_hub import constants

    constants.HF_HUB_DISABLE_TELEMETRY = True  # In case the caller imported it first.
    revision = DEFAULT_REVISION if model == DEFAULT else None
    try:
        if isinstance(cached := hub.try_to_load_from_cache(model, name, revision=revision), str):
            return cached
        # Offline, this fails at once and with the cause; the download itself would retry for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(model, name, revision=revision), timeout=HUB_SECONDS)
        return hub.hf_hub_download(model, name, revision=revision)
    except Exception as error:  # The hub raises its own errors, its HTTP client's and the disk's.
        raise ServiceError(
            f"The local model {model} could not be downloaded from Hugging Face ({_first_line(error)}); "
            f"connect once to fetch it, or name a folder that holds {' and '.join(FILES)}."
        ) from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".") or type(error).__name__
