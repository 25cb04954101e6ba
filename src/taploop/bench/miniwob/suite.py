"""The pages, served on loopback to a browser of their own."""

import difflib
import fnmatch
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from importlib.resources import files
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

from taploop.bench.miniwob.episode import play
from taploop.bench.suite import About, Episode, Play
from taploop.devices.browser import launch
from taploop.errors import InputError


@dataclass(frozen=True, slots=True)
class MiniWob:
    tasks: tuple[str, ...]
    seeds: int
    planned: bool
    headed: bool = False
    browser: str | None = None

    @property
    def about(self) -> About:
        throwaway = "its own throwaway pages"
        return About("miniwob", "MiniWoB++", throwaway, self.planned, {"miniwob": version("miniwob")})

    @property
    def episodes(self) -> list[Episode]:
        return [Episode(task, seed) for task in self.tasks for seed in range(self.seeds)]

    @contextmanager
    def open(self, device: str) -> Iterator[Play]:
        with _served(_pages()) as origin, launch(headed=self.headed, executable=self.browser) as browser:
            # The task area, enlarged until a model can read it.
            context = browser.new_context(
                base_url=origin, viewport={"width": 160, "height": 210}, device_scale_factor=3
            )
            yield partial(play, context, self.planned)


def find_tasks(wanted: Sequence[str] = ()) -> tuple[str, ...]:
    """Tasks by name or pattern, or lists of these with commas. By default the 91 that AndroidWorld lists."""
    known = sorted(page.stem for page in (_pages() / "miniwob").glob("*.html"))
    patterns = " ".join(wanted).replace(",", " ").split()
    if not wanted:
        patterns = (files(__package__) / "tasks.txt").read_text("utf-8").split()
    tasks = []
    for pattern in patterns:
        if not (found := fnmatch.filter(known, pattern)):
            near = difflib.get_close_matches(pattern, known, 1)
            hint = f"did you mean {near[0]!r}?" if near else "a name is like 'click-button'."
            raise InputError(f"MiniWoB++ has no task {pattern!r}; {hint}")
        tasks += found
    return tuple(dict.fromkeys(tasks))


def _pages() -> Path:
    """Only the package's HTML is needed, and importing it would load Selenium."""
    spec = find_spec("miniwob")
    if spec is None or spec.origin is None:
        raise InputError("MiniWoB++ is not installed. In taploop's checkout, run: pip install '.[miniwob]'")
    return Path(spec.origin).parent / "html"


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path: str | PathLike[str]) -> str:
        return f"{super().guess_type(path)}; charset=utf-8"  # The pages do not declare it.

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # A page asks for all its scripts and icons at once.

    def handle_error(self, *_: object) -> None:
        """A page that closes hangs up on its requests."""


@contextmanager
def _served(folder: Path) -> Iterator[str]:
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
