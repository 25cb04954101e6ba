"""A chooser on the user's own CPU."""

from taploop.models.local.chooser import LocalChooser
from taploop.models.local.embedder import DEFAULT

__all__ = ["DEFAULT", "LocalChooser"]
