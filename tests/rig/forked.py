"""The `taploop` command in a process of its own, forked from one that has done the imports already.

Starting Python and importing is most of what a short command costs. A test of how the interpreter starts or
ends, or of a variable that a library reads on import, needs `tests.rig.runs.command`.
"""

import multiprocessing
import os
import pkgutil
import sys
from contextlib import ExitStack, contextmanager
from multiprocessing.reduction import DupFd
from subprocess import CompletedProcess
from tempfile import TemporaryFile

PRELOADED = """
    pytest pydantic.type_adapter typer._adapters httpx2 httpcore2 PIL.JpegImagePlugin PIL.PngImagePlugin
    playwright.sync_api taploop.cli.running taploop.cli.testing taploop.cli.suites taploop.cli.doctor
    taploop.mcp.server taploop.models.local taploop.models.baselines taploop.models.grounder
    taploop.devices.android.device taploop.devices.android.practice taploop.devices.browser
"""
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(PRELOADED.split())


class _Inherited(int):
    """A file descriptor that the forked process gets too."""

    def __reduce__(self):
        return _received, (DupFd(self),)


def _received(descriptor):
    return descriptor.detach()


def _main(arguments, environment, cwd, streams, constants):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
    for number, (name, stream) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        descriptor = (
            stream if isinstance(stream, int) else os.open(stream, os.O_WRONLY if number else os.O_RDONLY)
        )
        os.dup2(descriptor, number)
        os.close(descriptor)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", 1, "utf-8", closefd=False))
    for name, value in constants.items():
        module, _, constant = name.rpartition(".")
        setattr(pkgutil.resolve_name(module), constant, value)
    sys.argv = ["taploop", *map(str, arguments)]
    pkgutil.resolve_name("taploop.cli:main")()


@contextmanager
def started(*arguments, streams, env=None, cwd=None, constants=None):
    """Yields the process, and waits for its end.

    Each of the three `streams` is a descriptor or a path. `constants`, named in full, get other values.
    """
    assert "ANDROID_ADB_SERVER_PORT" in os.environ, "adbutils is bound to a server as it is preloaded"
    streams = [_Inherited(stream) if isinstance(stream, int) else stream for stream in streams]
    setup = arguments, os.environ | (env or {}), cwd or os.curdir, streams, constants or {}
    process = _FORKS.Process(target=_main, args=setup)
    process.start()
    try:
        yield process
        process.join(150)
        assert process.exitcode is not None, "the command did not end"
    finally:
        process.join(5)  # Time to let its device go.
        process.kill()


def command(*arguments, **options):
    """Run it to its end, with no terminal."""
    with ExitStack() as stack:
        files = [stack.enter_context(TemporaryFile("w+", encoding="utf-8")) for _ in range(3)]
        with started(*arguments, streams=[file.fileno() for file in files], **options) as process:
            pass
        for file in files:
            file.seek(0)
        return CompletedProcess(arguments, process.exitcode, files[1].read(), files[2].read())
