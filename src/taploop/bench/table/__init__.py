"""A suite's results as the paper's Table 1: for a terminal, and as Markdown, JSON and a web page."""

from taploop.bench.table.figures import Column, Table, tabulate
from taploop.bench.table.forms import as_data, for_terminal, write_files

__all__ = ["Column", "Table", "as_data", "for_terminal", "tabulate", "write_files"]
