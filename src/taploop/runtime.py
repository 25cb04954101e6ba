"""ONNX Runtime, as the small models on this computer use it."""

import atexit
import os
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("weights")
"""Written by the scripts in training/."""

running = threading.RLock()
"""Python aborts if it exits while a daemon thread is inside ONNX Runtime, so exit waits for this."""
atexit.register(running.acquire)


def infer(model: Path, **inputs: "NDArray[Any]") -> "list[NDArray[Any]]":
    """The model's outputs. It loads at its first use, once in a process."""
    with running:
        return list(_session(model).run(None, inputs))


def onnx() -> Any:
    """The library, with its telemetry off."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, at import.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


@cache
def _session(model: Path) -> Any:
    options = onnx().SessionOptions()
    options.intra_op_num_threads = 1  # The inputs are too small to share out.
    return onnx().InferenceSession(model, options, providers=["CPUExecutionProvider"])
