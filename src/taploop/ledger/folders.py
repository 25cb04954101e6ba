"""Where run folders live, and how much room they may take."""

import re
import shutil
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from platformdirs import user_state_path

from taploop.errors import InputError, TaploopError

SIZE_LIMIT = 500 * 2**20
_RUN_NAME = re.compile(r"\d{8}-\d{6}-\d{3}-\w{8}")


def default_runs_dir() -> Path:
    return user_state_path("taploop", appauthor=False) / "runs"


def new_run_dir(runs_dir: Path) -> Path:
    """A folder that only this user can open. Names sort by starting time."""
    stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")[:-3]
    try:
        runs_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=f"{stamp}-", dir=runs_dir))
    except OSError as error:
        raise cannot_write(runs_dir, error) from None


def cannot_write(folder: Path, error: OSError) -> TaploopError:
    return TaploopError(
        f"Cannot write the ledger in {folder} ({error.strerror}); free some space or set TAPLOOP_RUNS_DIR."
    )


def run_dirs(runs_dir: Path) -> list[Path]:
    """Oldest first."""
    return sorted(path for path in runs_dir.glob("*") if _RUN_NAME.fullmatch(path.name))


def find_run(runs_dir: Path, run: Path | None) -> Path:
    """The folder that `run` means: a path, a ledger file or a name in `runs_dir`; by default the newest."""
    if run is None:
        if not (runs := run_dirs(runs_dir)):
            raise InputError(f"There is no run in {runs_dir} yet; `taploop demo` makes one.")
        return runs[-1]
    if not run.exists() and (runs_dir / run).exists():
        return runs_dir / run
    return run.parent if run.is_file() else run


def prune(runs_dir: Path, limit: int = SIZE_LIMIT) -> None:
    """Delete the oldest runs past `limit` bytes. The newest always stays."""
    size = 0
    for age, run in enumerate(reversed(run_dirs(runs_dir))):
        with suppress(OSError):  # Another process may be pruning too.
            size += sum(file.stat().st_size for file in run.iterdir())
            if age and size > limit:
                shutil.rmtree(run)
