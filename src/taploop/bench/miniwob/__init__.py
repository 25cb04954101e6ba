"""MiniWoB++: small web tasks, each scored by its own page."""

from taploop.bench.miniwob.suite import MiniWob, find_tasks

__all__ = ["MiniWob", "find_tasks"]
