"""Splitting a command line as a POSIX shell does."""

import re
from dataclasses import dataclass, field

TOKEN = re.compile(
    r"""(?P<space>[ \t]+)
      | (?P<operator>&&|\|\||[;|\n])
      | (?P<redirect>[12]?>&[12]|[12]?>\ *(?:/dev/null))
      | (?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^ \t\n;|'"\\&]|&(?!&))+)
      | (?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
PIECE = re.compile(r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^'"\\]+)""", re.DOTALL)
SPECIAL = re.compile(r"[$`*?\[\]{}()<>&]|^[~#]")
STATUS = "\0"
"""Stands for `$?` until the command runs. No real argument can hold a NUL."""


@dataclass
class Command:
    after: str = ";"
    """The operator that joins it to the command before."""
    words: list[str] = field(default_factory=list)
    redirects: list[str] = field(default_factory=list)


def split(line: str) -> tuple[list[Command], list[str]]:
    """The commands, and the words that a shell would have expanded or run instead of passing them on."""
    commands, injections = [Command()], []
    for token in TOKEN.finditer(line):
        match token.lastgroup:
            case "stray":
                raise ValueError("no closing quote")
            case "operator":
                commands.append(Command(token[0]))
            case "redirect":
                commands[-1].redirects.append(token[0].replace(" ", ""))
            case "word":
                word, live = _unquote(token[0], expands_status=commands[-1].words[:1] == ["echo"])
                commands[-1].words.append(word)
                if live:
                    injections.append(token[0])
    return [command for command in commands if command.words], injections


def _unquote(word: str, *, expands_status: bool) -> tuple[str, bool]:
    text, live = "", False
    for single, double, escaped, bare in PIECE.findall(word):
        if expands_status:
            double, bare = double.replace("$?", STATUS), bare.replace("$?", STATUS)
        live |= bool(SPECIAL.search(bare) or re.search("[$`]", re.sub(r"(?s)\\.", "", double)))
        text += single + re.sub(r'\\([$`"\\])|\\\n', r"\1", double) + escaped.strip("\n") + bare
    return text, live
