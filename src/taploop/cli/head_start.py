"""Starting a flow's browser while the rest of taploop is still being imported."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from taploop.devices.chromium import launch
from taploop.settings import Settings


@contextmanager
def browser_thread(settings: Settings, paths: Sequence[Path]) -> Iterator[Executor]:
    """A thread whose browser is starting, if a flow seems to need one. A failure shows at that flow."""
    with ThreadPoolExecutor(1) as thread:
        stack = ExitStack()
        try:
            with suppress(OSError, ImportError):
                if any(map(_has_url, paths)):
                    import playwright.sync_api  # noqa: F401 (two threads must not import at once)

                    browser = launch(headed=settings.headed, executable=settings.browser)
                    thread.submit(stack.enter_context, browser)
            yield thread
        finally:
            thread.submit(stack.close)


def _has_url(path: Path) -> bool:
    files = (file for file in (path.rglob("*.y*ml") if path.is_dir() else [path]) if file.is_file())
    return any(file.stat().st_size <= 2**20 and re.search(rb"(?m)^url:", file.read_bytes()) for file in files)
