"""Set-up and clean-up steps. No screen offers one and no words are read as one, so no model can ask."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from taploop.core.secrets import Secrets
from taploop.core.steps import Step
from taploop.errors import InputError
from taploop.language.schema import read_typed

SETUPS = {  # Each kind, and the keys that it takes.
    "launch": ("app", "arguments"), "clear": ("app",), "stop": ("app",), "grant": ("app",), "deny": ("app",),
    "open": ("app",), "push": ("to",), "upload": ("into",), "download": ("to", "contains"), "install": (),
    "rotate": (), "reload": (),
}  # fmt: skip
ON_APPS, WITH_FILES = ("clear", "stop", "launch"), ("install", "push", "upload")


@dataclass(frozen=True, slots=True)
class Setup:
    kind: str
    values: tuple[str, ...] = ()  # Files or permissions, or one address, orientation or name.
    app: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    to: str | Path = ""
    contains: str = ""
    into: Step | None = None  # The tap that opens a file chooser.
    timeout: float = 5.0

    @classmethod
    def of(cls, kind: str, *values: object, usual_app: str = "", **keys: Any) -> "Setup":
        most = len(values) if kind in ("grant", "deny", "upload") else int(kind != "reload")
        if keys.keys() - {"timeout", *(takes := SETUPS.get(kind, ()))} or len(values) > most:
            raise InputError(f"`{kind}` takes {', '.join(('one value',)[:most] + takes) or 'nothing'}.")
        texts, keys["into"] = tuple(map(str, values)), keys.get("into") and read_typed({"tap": keys["into"]})
        keys["app"] = "".join(texts) * (kind in ON_APPS) or keys.get("app") or usual_app * ("app" in takes)
        return cls(kind, texts * (kind not in ON_APPS), **keys)

    @property
    def is_remote(self) -> bool:
        return self.kind == "install" and is_remote("".join(self.values))

    @property
    def pushed_to(self) -> str:
        return f"{self.to}{Path(self.values[0]).name * str(self.to).endswith('/')}"

    def __str__(self) -> str:
        values = [Path(v).name for v in self.values] if self.kind in WITH_FILES else [*self.values]
        more = self.app, self.arguments, self.to and f"to {self.to}", self.into and f"into {self.into.target}"
        return " ".join(map(str, filter(None, (self.kind, *values * (self.kind in SETUPS), *more))))

    def check(self, secrets: Secrets, page: bool | None, files: bool = True) -> None:
        """`page` is None if the device is not known yet. Phones and servers log addresses and arguments."""
        kind, value, phone = self.kind, "".join(self.values), page is False
        words = " ".join(map(str, (self, self.contains, *self.arguments, *self.arguments.values())))
        exists = os.path.isdir if kind == "install" and value.rstrip("/").endswith(".app") else os.path.isfile
        lost = [v for v in self.values if not (self.is_remote or (exists(v) and os.access(v, os.R_OK)))]
        for wrong, why in (
            (page and (self.app or kind in ("install", "stop", "launch", "push")), "is not for a web page"),
            (phone and kind in ("reload", "upload", "download", "sign_in"), "is not for a phone"),
            (phone and not self.app and kind in (*ON_APPS, "grant", "deny"), "needs an app"),
            (phone and kind == "open" and ":" not in value, "takes a link; for an app, use `launch`"),
            (secrets.named_in(secrets.mask(words)) or re.search(r"//[^/?]*:[^/?]*@", value), "has a secret"),
            (not re.fullmatch("[^\0-\x1f\ud800-\udfff]{,4000}", words), "takes one short line of text"),
            (not value and kind in ("grant", "deny", *WITH_FILES), "is empty"),
            (files and lost and kind in WITH_FILES, f"cannot read {secrets.mask(' or '.join(lost))}"),
            (kind == "rotate" and value not in ("landscape", "portrait"), "is landscape or portrait"),
            (
                kind == "push" and str(self.to)[:1] not in ("/", "@"),
                "needs `to`, a path such as /sdcard/Download/",
            ),
            (kind == "upload" and not self.into, "needs `into`, the control that opens the file chooser"),
        ):
            if wrong:
                raise InputError(f"`{kind}`{' with an app' * bool(page and self.app)} {why}.")


def is_remote(app: str) -> bool:
    """Whether an app to install is a URL or a cloud's name for an upload. `C:` is a drive."""
    return re.match(r"[a-z][a-z-]+:", app) is not None
