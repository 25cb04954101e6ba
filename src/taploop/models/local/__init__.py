"""A chooser on the user's own CPU."""

from taploop.models.local.chooser import LocalChooser

__all__ = ["LocalChooser"]
