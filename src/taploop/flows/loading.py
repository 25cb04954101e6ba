"""From files and folders to flows. Every mistake shows here, with its file and line."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from taploop.agent.values import names_in, refuse_as_goal
from taploop.core.secrets import Secrets
from taploop.errors import InputError
from taploop.flows.flow import Flow, FlowStep
from taploop.flows.kinds import FLOW_KEYS, KINDS
from taploop.flows.schema import Fill, Keys, flow_steps, known_keys, seconds, step_keys, truth, turns
from taploop.flows.source import Mistake, Node, Place, read_yaml, suggestion
from taploop.flows.variables import NAME, REFERENCE, UNIQUE, Variables, fill
from taploop.language.steps import MAX_STEP
from taploop.wiring import is_url

MAX_STEPS = 2000
MAX_INCLUDES = 20
"""Inside one another."""
DEFAULT_MAX = 20
"""Turns of a `while`."""
_SUFFIXES = (".yaml", ".yml")
Chain = tuple[Path, ...]
"""The files that led to a step."""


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
    blank = FlowStep("do", "", Place(path), scope)
    steps, after = (loader.lists(keys, names, blank, (path,)) for names in (["before", "steps"], ["after"]))
    hidden = Secrets.from_environment(loader.secrets, os.environ)
    if "app" in keys and "url" in keys:
        raise keys["url"].place.mistake("A flow has an `app` or a `url`, not both.")

    def heading(key: str) -> str:
        if key not in keys:
            return ""
        text = loader.filled(keys[key].text(f"`{key}`"), scope, keys[key].place).strip()
        if read := names_in(text, loader.reads):
            raise keys[key].place.mistake(f"${{{read[0]}}} is read by a step, too late for `{key}`.")
        if REFERENCE.search(text):
            raise keys[key].place.mistake(f"A secret can only be typed; it cannot be part of `{key}`.")
        return text

    return Flow(
        path,
        heading("name").replace(UNIQUE, "${UNIQUE}") or path.stem,
        _masked(steps, hidden),
        heading("app"),
        _address(heading("url"), keys["url"].place) if "url" in keys else "",
        truth(keys["restart"], "`restart`") if "restart" in keys else True,
        tuple(dict.fromkeys(loader.secrets)),
        frozenset(loader.included),
        frozenset(loader.referred_to),
        _masked(after, hidden),
        frozenset(map(_tag, keys["tags"].items() if "tags" in keys else ())),
    )


def _masked(steps: Sequence[FlowStep], secrets: Secrets) -> tuple[FlowStep, ...]:
    """A secret's value that is written out in a flow, or given as a variable, still reaches no file."""
    return tuple(
        replace(
            step.mapped(secrets.mask),
            template=secrets.mask(step.template),
            under=tuple(map(secrets.mask, step.under)),
            body=_masked(step.body, secrets),
            otherwise=_masked(step.otherwise, secrets),
        )
        for step in steps
    )


def _tag(item: Node) -> str:
    if re.search(r"[\s,;]", tag := item.text("A tag").strip()):
        raise item.place.mistake("A tag is one word. List several as `tags: [smoke, slow]`.")
    return tag.casefold()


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
        """The names that a step so far may have read."""
        self._count = 0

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

    def lists(self, keys: Keys, names: Sequence[str], blank: FlowStep, chain: Chain) -> list[FlowStep]:
        """The steps of a file's lists."""
        blank = replace(blank, timeout=seconds(keys["timeout"]) if "timeout" in keys else blank.timeout)
        return [step for name in names if name in keys for step in self._block(keys[name], blank, chain)]

    def _block(self, items: Node, defaults: FlowStep, chain: Chain) -> tuple[FlowStep, ...]:
        if not items.data:
            raise items.place.mistake("This list has no steps. Indent them under it, each after `- `.")
        steps: list[FlowStep] = []
        for item in items.items():
            kind, own = step_keys(item)
            optional = truth(own["optional"], "`optional`") if "optional" in own else defaults.optional
            patient = not optional and kind not in ("if", "repeat")
            wait = seconds(own["timeout"]) if "timeout" in own else defaults.timeout * patient
            blank = replace(defaults, place=item.place, optional=optional, timeout=wait, reads=self.reads)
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

    def _fill(self, step: FlowStep) -> Fill:
        return lambda text: self.filled(text, step.variables, step.place)

    def _leaves(self, kind: str, keys: Keys, blank: FlowStep) -> list[FlowStep]:
        with _at(blank.place):
            found = flow_steps(kind, keys, blank, self._fill(blank))
            read = names_in(found[0].words, self.reads)
            if read and (kind == "run" or (KINDS[kind].call and not KINDS[kind].takes_read)):
                raise InputError(f"${{{read[0]}}} comes from the screen, so it cannot be part of `{kind}`.")
            refuse_as_goal(found[0].steps, self.reads)
        if kind == "read":
            if (name := found[0].steps[0].value or "") in (*blank.variables, *self._secret_names):
                raise keys["as"].place.mistake(f"{name} is a variable or a secret already. Use another name.")
            self.reads |= {name}
        return found

    def _numbered(self, step: FlowStep) -> FlowStep:
        self._count += 1
        if self._count > MAX_STEPS:
            raise step.place.mistake(f"The flow has over {MAX_STEPS:,} steps. Split it up.")
        return replace(step, number=self._count)

    def _control(self, own: Keys, blank: FlowStep, inner: FlowStep, chain: Chain) -> FlowStep:
        """An `if` or a `repeat`. `inner` has the defaults for its steps."""

        def block(key: str, under: str) -> tuple[FlowStep, ...]:
            return self._block(own[key], replace(inner, under=(*inner.under, under)), chain)

        if "if" in own:
            step = replace(self._condition(own["if"], blank), control="if")
            body, label = block("then", f"if {step.template}"), f"unless {step.template}"
            read_in_body, self.reads = self.reads, blank.reads
            otherwise = block("else", label) if "else" in own else ()
            self.reads |= read_in_body
            return replace(step, body=body, otherwise=otherwise)
        how, fill = own["repeat"], self._fill(blank)
        if how.data and isinstance(how.data, dict):
            looped = replace(blank, under=(*blank.under, "repeat"))
            step = self._condition(known_keys(how.data, ["while"])["while"], looped)
            bound = turns(own["max"], "`max`", fill) if "max" in own else DEFAULT_MAX
            return replace(step, control="while", turns=bound, body=block("steps", "repeat"))
        count = turns(how, "`repeat` takes `while:` or a count, which", fill)
        if "max" in own and count > turns(own["max"], "`max`", fill):
            raise how.place.mistake(f"The count, {count}, is over `max`.")
        step = self._numbered(replace(blank, kind="repeat", template=str(count), control="count"))
        return replace(step, turns=count, body=block("steps", "repeat"))

    def _condition(self, node: Node, blank: FlowStep) -> FlowStep:
        kind, keys = step_keys(node, bare="check")
        if not KINDS[kind].checks or "optional" in keys:
            checks = ", ".join(name for name in KINDS if KINDS[name].checks)
            raise node.place.mistake(f"A condition is a statement or one of {checks}, and is not optional.")
        wait = seconds(keys["timeout"]) if "timeout" in keys else blank.timeout
        parts = self._leaves(kind, keys, replace(blank, timeout=wait))
        words, steps = " and ".join(part.template for part in parts), (part.steps[0] for part in parts)
        return self._numbered(replace(parts[0], template=words, steps=tuple(steps)))

    def _include(self, own: Keys, blank: FlowStep, chain: Chain) -> list[FlowStep]:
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
