"""Benchmarks that users run: recorded steps, MiniWoB++ and AndroidWorld."""
