import math
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taploop.language.encoder import fits, risks
from taploop.language.reader import mark
from taploop.runtime import WEIGHTS


@pytest.mark.parametrize(
    ("step", "meant", "others"),
    [
        ("Remove the application", "Uninstall", ["Force stop", "Open", "Storage"]),
        ("erase the chat", "Clear conversation", ["Take a photo", "New chat"]),
        ("tap the gear", "Settings", ["Search", "Help", "More options"]),
        ("点击放大镜", "搜索", ["设置", "我的", "首页"]),
    ],
)
def test_a_paraphrase_fits_better_than_none_and_than_its_neighbours(step, meant, others):
    odds = fits(step, [*others, meant])
    assert odds.pop(meant) > max(0, *odds.values())


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.text(st.characters(), max_size=80) | st.sampled_from(["", "\ud83d", "word " * 10_000, "x" * 10_000])
)
def test_any_text_can_be_read_and_no_span_cuts_a_word(text):
    assert all(map(math.isfinite, fits(text, [text, "Save"]).values()))
    assert sum(risks(text, text).values()) == pytest.approx(1)
    step = f"Type {text} in the box"
    for span in (mark(step) or ())[1:]:
        assert not step[: span.start][-1:].isalnum() and not (span.end and step[span.end :][:1].isalnum())


def test_the_weights_stay_within_30_mb():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 30e6


def test_python_does_not_exit_while_a_model_runs():
    script = """
import threading, time, types
from taploop import runtime
from taploop.core.background import in_background

inside = threading.Event()
run = lambda *_: (inside.set(), time.sleep(0.3), print("finished", flush=True))
runtime._session = lambda _: types.SimpleNamespace(run=run)
in_background(lambda: runtime.infer("any"))
inside.wait()
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "finished\n"
    )
