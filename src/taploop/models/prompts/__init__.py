"""The prompts, as Jinja templates. A missing variable is an error."""

import json
import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(name: str, **values: Any) -> str:
    return _templates().get_template(f"{name}.j2").render(values).strip()


def phrases(name: str) -> Any:
    """A template's macros, as functions."""
    return _templates().get_template(f"{name}.j2").module


def _fenced(text: str, tag: str) -> str:
    """Mark text as data, in a fence that the text itself cannot close."""
    inert = re.sub(r"<(?=\s*/?\s*(screen|history|options)\s*>)", "‹", text, flags=re.IGNORECASE)
    return f"<{tag}>\n{inert}\n</{tag}>"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters["fenced"] = _fenced
    templates.filters["json"] = lambda data: json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return templates
