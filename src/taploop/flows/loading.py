"""From files and folders to flows. Every mistake shows here, with its file and line."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from taploop.agent.values import REFERENCE, fill, names_in, read_by, refuse_as_goal
from taploop.core.secrets import Secrets
from taploop.core.steps import map_text
from taploop.devices.setup import SETUPS
from taploop.errors import InputError
from taploop.flows.flow import Flow, FlowStep, flat
from taploop.flows.kinds import COMMANDS, FLOW_KEYS, KINDS
from taploop.flows.schema import Keys, flow_steps, known_keys, seconds, step_keys, truth, turns
from taploop.flows.setup import read_setup
from taploop.flows.source import Mistake, Node, Place, read_yaml, suggestion
from taploop.flows.variables import NAME, UNIQUE, Variables
from taploop.language.steps import MAX_STEP
from taploop.wiring import is_url

MAX_STEPS = 2000
MAX_INCLUDES = 20
"""Inside one another."""
DEFAULT_TURNS = 20
_SUFFIXES = (".yaml", ".yml")
Chain = tuple[Path, ...]  # The files that led to a step.
Block = tuple[FlowStep, ...]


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
    blank = FlowStep("do", "", Place(path), scope := loader.scope(keys, variables or {}))
    lists = tuple(loader.lists(keys, names, blank, (path,)) for names in (["before", "steps"], ["after"]))
    sign_in = loader.sign_in(keys["sign_in"], scope) if "sign_in" in keys else None
    # A secret's value that is written out in a flow, or given as a variable, still reaches no file.
    steps, after = map_text(lists, (hidden := Secrets.from_environment(loader.secrets, os.environ)).mask)
    for key in (key for key in ("url", "desktop", "sign_in") if "app" in keys and key in keys):
        raise keys[key].place.mistake(f"A flow has an `app` or a `{key}`, not both.")

    def heading(key: str) -> str:
        if key not in keys:
            return ""
        text = loader.filled(keys[key].text(f"`{key}`"), scope, keys[key].place).strip()
        if REFERENCE.search(text):
            raise keys[key].place.mistake(f"`{key}` can hold neither a secret nor a value that a step reads.")
        return text

    tags = " ".join(tag.text("A tag") for tag in (keys["tags"].items() if "tags" in keys else ()))
    flow = Flow(
        path,
        heading("name").replace(UNIQUE, "${UNIQUE}") or path.stem,
        steps,
        heading("app"),
        _address(heading("url"), keys["url"].place) if "url" in keys else "",
        truth(keys["restart"], "`restart`") if "restart" in keys else True,
        tuple(dict.fromkeys(loader.secrets)),
        frozenset(loader.included),
        frozenset(loader.referred_to),
        after,
        frozenset(re.findall(r"[^\s,;]*[^\s,;.]", tags.casefold())),
        "desktop" in keys and truth(keys["desktop"], "`desktop`"),
        sign_in,
    )
    files = not any(step.kind == "download" for step in flat(steps))  # Else some come later.
    either = flat(step for step in flat(steps + after) if step.kind == "platform")
    for step in (step for step in flat(steps + after) if step.kind in SETUPS and step not in either):
        with _at(step.place):
            read_setup(flow, step).check(hidden, False if flow.app else bool(flow.url) or None, files)
    return flow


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
        self.reads: frozenset[str] = frozenset()
        self._numbers = count(1)

    def scope(self, keys: Keys, given: Variables) -> Variables:
        """Declare a file's secrets, and return its variables."""
        for item in keys["secrets"].items() if "secrets" in keys else ():
            if not isinstance(item.data, str):
                raise item.place.mistake("A secret's value stays out of the file. List only its `- NAME`.")
            self.secrets.append(item.data)
            with _at(item.place):
                Secrets.from_environment(self.secrets, os.environ)
        scope = self._variables(keys, given, kept={*given, *self.reads})
        if both := sorted(scope.keys() & self._secret_names):
            place = keys.get("vars", keys["steps"]).place
            raise place.mistake(f"{both[0]} is both a variable and a secret. Keep one of the two.")
        return scope if "UNIQUE" in self._secret_names else {"UNIQUE": UNIQUE} | scope

    def sign_in(self, node: Node, scope: Variables) -> Flow:
        with _at(node.place):
            path = node.place.file.parent / self.filled(node.text("`sign_in`"), scope, node.place)
            flow = not {"sign_in", "app"} & {*_flow_keys(path)} and load_flow(path, scope, self.secrets)
        if not flow or (last := flow.steps[-1]).acts or last.optional or last.control or not last.steps:
            raise node.place.mistake(f"{path} must end with a check, and have no `sign_in` or `app`.")
        self.secrets, self.included = [*flow.secrets], self.included | flow.included | {path.resolve()}
        self.referred_to |= flow.referred_to
        return flow

    def lists(self, keys: Keys, names: Sequence[str], blank: FlowStep, chain: Chain) -> Block:
        blank = replace(blank, timeout=seconds(keys["timeout"]) if "timeout" in keys else blank.timeout)
        return sum((self._block(keys[name], blank, chain) for name in names if name in keys), ())

    def _block(self, items: Node, defaults: FlowStep, chain: Chain) -> Block:
        if not items.data:
            raise items.place.mistake("This list has no steps. Indent them under it, each after `- `.")
        steps: list[FlowStep] = []
        for item in items.items():
            kind, own = step_keys(item)
            if kind == "platform":
                raise item.place.mistake("`platform` is a condition. Write `if: {platform: android}`.")
            optional = truth(own["optional"], "`optional`") if "optional" in own else defaults.optional
            patient = not optional and kind not in ("if", "repeat")
            wait = seconds(own["timeout"]) if "timeout" in own else defaults.timeout * patient
            blank = replace(defaults, place=item.place, optional=optional, timeout=wait)
            if kind == "include":
                steps += self._include(own, blank, chain)
            elif kind in ("if", "repeat"):
                steps.append(self._control(own, blank, replace(defaults, optional=optional), chain))
            else:
                steps += map(self._numbered, self._leaves(kind, own, blank))
        return tuple(steps)

    def filled(self, text: str, scope: Variables, place: Place) -> str:
        size, scope = len(text), scope if "UNIQUE" in self._secret_names else {"UNIQUE": UNIQUE, **scope}
        for name in REFERENCE.findall(text):
            if name not in (known := [*scope, *self._secret_names, *self.reads]):
                advice = f" Put it under `vars:` or `secrets:`, `read` it first, or give --var {name}=VALUE."
                advice = suggestion(name, known) or advice
                raise place.mistake(f"${{{name}}} is not defined.{advice}")
            self.referred_to.add(name)
            size += len(scope.get(name, ""))
        if size > MAX_STEP:
            raise place.mistake(f"The text is longer than {MAX_STEP:,} characters.")
        return fill(text, scope)

    @property
    def _secret_names(self) -> set[str]:
        return {spec.partition("@")[0].strip() for spec in self.secrets}

    def _variables(self, keys: Keys, outer: Variables, kept: Collection[str]) -> dict[str, str]:
        scope = dict(outer)
        for name, value in (keys["vars"].pairs("`vars`") if "vars" in keys else {}).items():
            if not NAME.fullmatch(name):
                raise value.place.mistake(f"`{name}` cannot name a variable. Use letters, digits and `_`.")
            if name not in kept:
                scope[name] = self.filled(value.text(name, may_be_empty=True), scope, value.place)
        return scope

    def _leaves(self, kind: str, keys: Keys, blank: FlowStep) -> list[FlowStep]:
        with _at(place := blank.place):
            found = flow_steps(kind, keys, blank, partial(self.filled, scope=blank.variables, place=place))
            read = names_in(found[0].words, self.reads)
            if read and kind in ("run", *COMMANDS) and kind != "open":
                raise InputError(f"${{{read[0]}}} comes from the screen, so it cannot be part of `{kind}`.")
            refuse_as_goal(found[0].steps, self.reads)
        if kind == "read" and (name := found[0].steps[0].value) in (*blank.variables, *self._secret_names):
            raise keys["as"].place.mistake(f"{name} is a variable or a secret already. Use another name.")
        self.reads |= read_by(found[0].steps)
        return found

    def _numbered(self, step: FlowStep) -> FlowStep:
        if (number := next(self._numbers)) > MAX_STEPS:
            raise step.place.mistake(f"The flow has over {MAX_STEPS:,} steps. Split it up.")
        return replace(step, number=number)

    def _control(self, own: Keys, blank: FlowStep, inner: FlowStep, chain: Chain) -> FlowStep:
        def block(key: str, under: str = "repeat") -> Block:
            return self._block(own[key], replace(inner, under=(*inner.under, under)), chain)

        if "if" in own:
            step, before = self._condition(own["if"], blank), self.reads
            body, in_body, self.reads = block("then", f"if {step.template}"), self.reads, before
            otherwise = block("else", f"unless {step.template}") if "else" in own else ()
            self.reads |= in_body
            return replace(step, control="if", body=body, otherwise=otherwise)
        how, fill = own["repeat"], partial(self.filled, scope=blank.variables, place=blank.place)
        bound = turns(own["max"], fill) if "max" in own else None
        if how.data and isinstance(how.data, dict):
            looped = replace(blank, under=(*blank.under, "repeat"), control="while")
            step = self._condition(known_keys(how.data, ["while"])["while"], looped)
            return replace(step, turns=DEFAULT_TURNS if bound is None else bound, body=block("steps"))
        step = replace(blank, kind="repeat", template=str(times := turns(how, fill, bound)), control="count")
        return replace(self._numbered(step), turns=times, body=block("steps"))

    def _condition(self, node: Node, blank: FlowStep) -> FlowStep:
        kind, keys = step_keys(node, bare="check")
        if not KINDS[kind].checks or "optional" in keys:
            checks = ", ".join(name for name in KINDS if KINDS[name].checks)
            raise node.place.mistake(f"A condition is a statement or one of {checks}, and is not optional.")
        wait = seconds(keys["timeout"]) if "timeout" in keys else blank.timeout
        parts = self._leaves(kind, keys, replace(blank, timeout=wait))
        words, steps = " and ".join(part.template for part in parts), (s for p in parts for s in p.steps)
        return self._numbered(replace(parts[0], template=words, steps=tuple(steps)))

    def _include(self, own: Keys, blank: FlowStep, chain: Chain) -> Block:
        place = own["include"].place
        path = place.file.parent / self.filled(own["include"].text("`include`"), blank.variables, place)
        if not os.path.isfile(path):  # noqa: PTH113
            raise place.mistake(f"There is no file {path} to include.")
        if len(chain) > MAX_INCLUDES or any(path.samefile(earlier) for earlier in chain):
            names = " → ".join(file.name for file in (*chain, path))
            raise place.mistake(f"The includes go round in a circle, or over {MAX_INCLUDES} deep: {names}.")
        self.included.add(path.resolve())
        keys = _flow_keys(path)
        if key := next((key for key in ("before", "after") if key in keys), None):
            raise place.mistake(f"{path} has `{key}`, which only a flow that runs by itself can have.")
        scope = self.scope(keys, self._variables(own, blank.variables, kept={}))
        return self.lists(keys, ["steps"], replace(blank, variables=scope), (*chain, path))
