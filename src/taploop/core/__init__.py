"""The four protocols, and the plain values that they pass."""
