"""The one place where a password's text is dropped."""

from dataclasses import replace

from taploop.screen.tree import Node

MASK = "••••"
"""Stands for any password that is not empty, so that not even its length is kept."""


def masked(node: Node) -> Node:
    if not (node.password and node.text):
        return node
    if node.text == node.hint:  # An empty field reports its hint as its text.
        return replace(node, text="")
    return replace(node, text=MASK, description="" if node.text in node.description else node.description)
