"""From files and folders to flows. Every mistake shows here, with its file and line."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from taploop.core.secrets import Secrets
from taploop.core.steps import map_text
from taploop.errors import InputError
from taploop.flows.flow import Flow, FlowStep
from taploop.flows.schema import FLOW_KEYS, Keys, known_keys, readings, seconds, step_keys, truth
from taploop.flows.source import Mistake, Place, read_yaml, suggestion
from taploop.flows.variables import NAME, REFERENCE, Variables, fill
from taploop.language.steps import MAX_STEP
from taploop.wiring import is_url

MAX_STEPS = 2000
MAX_INCLUDES = 20
"""Inside one another."""
_SUFFIXES = (".yaml", ".yml")


def load_flows(
    paths: Sequence[Path], variables: Variables | None = None, secrets: Sequence[str] = ()
) -> list[Flow]:
    """The flows in these files and folders. One error lists the first mistake of each file."""
    files = {file.resolve(): file for path in paths for file in _files(path)}
    flows: dict[Path, Flow] = {}
    mistakes: dict[Path, InputError] = {}
    for key, file in files.items():
        try:
            flows[key] = load_flow(file, variables, secrets)
        except InputError as error:
            mistakes[key] = error
    # A part of other flows may lean on their app and their variables.
    parts = {part for flow in flows.values() for part in flow.included}
    if messages := dict.fromkeys(str(error) for key, error in mistakes.items() if key not in parts):
        raise InputError("\n".join(messages))
    if not flows:
        raise InputError(f"There is no flow in {', '.join(map(str, paths))}: a flow's name ends in .yaml.")
    return [flow for key, flow in flows.items() if flow.app or flow.url or key not in parts]


def load_flow(path: Path, variables: Variables | None = None, secrets: Sequence[str] = ()) -> Flow:
    """`variables` win over the file's own, and `secrets` are declared besides its own."""
    loader, keys = _Loader(secrets), _flow_keys(path)
    scope = loader.scope(keys, variables or {})
    loader.add_steps(keys, FlowStep("do", "", Place(path), scope), (path,))
    hidden = Secrets.from_environment(loader.secrets, os.environ)
    if "app" in keys and "url" in keys:
        raise keys["url"].place.mistake("A flow has an `app` or a `url`, not both.")

    def heading(key: str) -> str:
        if key not in keys:
            return ""
        text = loader.filled(keys[key].text(f"`{key}`"), scope, keys[key].place).strip()
        if REFERENCE.search(text):
            raise keys[key].place.mistake(f"A secret can only be typed; it cannot be part of `{key}`.")
        return text

    return Flow(
        path,
        heading("name") or path.stem,
        tuple(_masked(step, hidden) for step in loader.steps),
        heading("app"),
        _address(heading("url"), keys["url"].place) if "url" in keys else "",
        truth(keys["restart"], "`restart`") if "restart" in keys else True,
        tuple(dict.fromkeys(loader.secrets)),
        frozenset(loader.included),
        frozenset(loader.referred_to),
    )


def _masked(step: FlowStep, secrets: Secrets) -> FlowStep:
    """A secret's value that is written out in a flow, or given as a variable, still reaches no file."""
    variables = {name: secrets.mask(value) for name, value in step.variables.items()}
    steps = map_text(step.steps, secrets.mask)
    return replace(step, template=secrets.mask(step.template), steps=steps, variables=variables)


def _files(path: Path) -> list[Path]:
    files = [path]
    if path.is_dir():
        named = (file for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES and file.is_file())
        files = sorted(f for f in named if not any(p.startswith(".") for p in f.relative_to(path).parts))
    return [file for file in files if not file.stem.endswith(".replay")]


def _flow_keys(path: Path) -> Keys:
    whole = read_yaml(path)
    keys = known_keys(whole.data, FLOW_KEYS) if isinstance(whole.data, dict) else {}
    if "steps" not in keys or not keys["steps"].data:
        place = keys.get("steps", whole).place
        raise place.mistake("The flow has no steps. List them under `steps:`, as in `- do: Tap Sign in`.")
    return keys


def _address(url: str, place: Place) -> str:
    if is_url(url):
        return url
    name, *rest = re.split(r"(?=[?#])", url, maxsplit=1)
    if not os.path.isfile(page := place.file.parent / name):  # noqa: PTH113 (Path's raises on a long name)
        raise place.mistake(f"There is no file {page}. A web address begins with http:// or https://.")
    return page.resolve().as_uri() + "".join(rest)


@contextmanager
def _at(place: Place) -> Iterator[None]:
    try:
        yield
    except Mistake:
        raise
    except InputError as error:
        raise place.mistake(str(error)) from None


class _Loader:
    """Reads one flow and those that it includes."""

    def __init__(self, secrets: Sequence[str]) -> None:
        self.secrets = list(secrets)
        self.included: set[Path] = set()
        self.referred_to: set[str] = set()
        self.steps: list[FlowStep] = []

    def scope(self, keys: Keys, given: Variables) -> Variables:
        """Declare a file's secrets, and return its variables."""
        for item in keys["secrets"].items() if "secrets" in keys else ():
            if not isinstance(item.data, str):
                raise item.place.mistake("A secret's value stays out of the file. List only its `- NAME`.")
            self.secrets.append(item.data)
            with _at(item.place):
                Secrets.from_environment(self.secrets, os.environ)
        scope = self._variables(keys, given, kept=given)
        if both := sorted(scope.keys() & self._secret_names):
            place = keys.get("vars", keys["steps"]).place
            raise place.mistake(f"{both[0]} is both a variable and a secret. Keep one of the two.")
        return scope

    def add_steps(self, keys: Keys, defaults: FlowStep, chain: tuple[Path, ...]) -> None:
        """`chain` holds the files that led here."""
        timeout = seconds(keys["timeout"]) if "timeout" in keys else defaults.timeout
        for item in keys["steps"].items():
            kind, own = step_keys(item)
            optional = truth(own["optional"], "`optional`") if "optional" in own else defaults.optional
            wait = seconds(own["timeout"]) if "timeout" in own else 0 if optional else timeout
            blank = replace(defaults, place=item.place, optional=optional, timeout=wait)
            if kind == "include":
                self._include(own, blank, chain)
            else:
                self._add(kind, own, blank)

    def filled(self, text: str, scope: Variables, place: Place) -> str:
        size = len(text)
        for name in REFERENCE.findall(text):
            if name not in scope and name not in self._secret_names:
                advice = suggestion(name, [*scope, *self._secret_names])
                advice = advice or f" Put it under `vars:` or `secrets:`, or give --var {name}=VALUE."
                raise place.mistake(f"${{{name}}} is not defined.{advice}")
            self.referred_to.add(name)
            size += len(scope.get(name, ""))
        if size > MAX_STEP:
            raise place.mistake(f"The text is longer than {MAX_STEP:,} characters.")
        return fill(text, scope)

    @property
    def _secret_names(self) -> set[str]:
        return {spec.partition("@")[0].strip() for spec in self.secrets}

    def _variables(self, keys: Keys, outer: Variables, kept: Variables) -> dict[str, str]:
        scope = dict(outer)
        for name, value in (keys["vars"].pairs("`vars`") if "vars" in keys else {}).items():
            if not NAME.fullmatch(name):
                raise value.place.mistake(f"`{name}` cannot name a variable. Use letters, digits and `_`.")
            if name not in kept:
                scope[name] = self.filled(value.text(name, may_be_empty=True), scope, value.place)
        return scope

    def _add(self, kind: str, keys: Keys, blank: FlowStep) -> None:
        with _at(blank.place):
            found = readings(kind, keys, lambda text: self.filled(text, blank.variables, blank.place))
        for number, (own_kind, words, steps) in enumerate(found, len(self.steps) + 1):
            self.steps.append(replace(blank, kind=own_kind, template=words, steps=steps, number=number))
        if len(self.steps) > MAX_STEPS:
            raise blank.place.mistake(f"The flow has over {MAX_STEPS:,} steps. Split it up.")

    def _include(self, own: Keys, blank: FlowStep, chain: tuple[Path, ...]) -> None:
        place = own["include"].place
        path = place.file.parent / self.filled(own["include"].text("`include`"), blank.variables, place)
        if not os.path.isfile(path):  # noqa: PTH113
            raise place.mistake(f"There is no file {path} to include.")
        if len(chain) > MAX_INCLUDES or any(path.samefile(earlier) for earlier in chain):
            names = " → ".join(file.name for file in (*chain, path))
            raise place.mistake(f"The includes go round in a circle, or over {MAX_INCLUDES} deep: {names}.")
        self.included.add(path.resolve())
        keys = _flow_keys(path)
        scope = self.scope(keys, self._variables(own, blank.variables, kept={}))
        self.add_steps(keys, replace(blank, variables=scope), (*chain, path))
