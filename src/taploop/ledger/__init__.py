"""The record of a run: its events, its folder and its report."""
