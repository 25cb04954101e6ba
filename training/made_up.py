"""Steps made by rule from a screen's controls: plain wording, places, order, neighbours and near misses."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

import written

from taploop.language import vocabulary
from taploop.language.words import is_unspaced, stems
from taploop.screen.view import Control, View

VERBS = ("Click {}", "click on {}", "Tap {}", "tap on the {}", "Select {}", "Open {}", "Go to {}", "{}")
VERBS += (
    "View {}",
    "Show {}",
    "see the {}",
    "Look at {}",
    "Expand {}",
    "I want {}",
    "Use {}",
    "Check out {}",
)
UNSPACED_VERBS = (
    "点击{}",
    "打开{}",
    "查看{}",
    "选择{}",
    "进入{}页面",
    "点一下“{}”按钮",
    "{}をタップ",
    "{}を開く",
)
DRESS = ("{}", "{}", "'{}'", "{} button", "{} option", '"{}" button', "{} to see the details")
SORTS = ("feature", "details", "settings", "mode", "group", "service", "channel", "product", "result")
ITEMS = ("item", "result", "one", "entry in the list", "product", "video", "post", "option")
FIELDS = ("{}", "{}", "the {} field", "the {} box")
KINDS = ("", "", " button", " option", " icon", " tab", " link", " section", " text")
RELATIONS = ("next to", "beside", "below", "under", "above", "to the right of", "which is left of", "near")
SYNONYMS = written.synonyms()
SENTENCES = [
    step.parts
    for step in written.marked_steps()
    if step.verbs in (("tap",), ("long_press",)) and [m for _, m in step.parts if m != ("",)] == [("target",)]
]
OPPOSITES = [group.split()[:2] for group in vocabulary.entry("contrasts")]


def keywords(text: str) -> tuple[str, ...]:
    return vocabulary.keywords(text, "widgets", "kinds")


def share(wanted: str, text: str) -> float:
    """The share of `wanted`'s keywords that `text` holds."""
    keys = keywords(wanted)
    return sum(key in stems(text) for key in keys) / len(keys) if keys else 0.0


@dataclass(frozen=True)
class Made:
    step: str
    controls: list[Control]
    right: list[Control]
    """Empty if none of them is."""


def as_written(screen: written.Written) -> list[Made]:
    own = screen.controls
    return [Made(step, own, [] if at is None else [own[at]]) for step, at in screen.steps]


@dataclass
class Maker:
    view: View
    elsewhere: list[str]
    """The names of controls on other screens."""
    random: Random

    def __post_init__(self) -> None:
        self.controls, self.fields = self.view.touchable(), self.view.inputs()
        self.named = [c for c in self.controls if 0 < len(keywords(c.name)) <= 6 and c.enabled]

    def worded(self) -> Iterator[Made]:
        """Those that words alone decide."""
        return self._steps(
            self.literal, self.in_sentence, self.in_sentence, self.partial, self.padded, self.misspelt,
            self.synonym, self.synonym, self.by_detail, self.related, self.switched, self.typed, self.absent,
            self.altered, self.opposite, self.beyond_reach,
        )  # fmt: skip

    def located(self) -> Iterator[Made]:
        """Those that need a real screen's layout."""
        return self._steps(
            self.by_id, self.captioned, self.placed, self.in_corner, self.unlabelled, self.beside, self.nth,
            self.twin, self.removed,
        )  # fmt: skip

    def _steps(self, *kinds: Callable[[Control], Made | None]) -> Iterator[Made]:
        # A heading is seldom what a step means.
        chances = [0.15 if control.role == "text" else 1 for control in self.named]
        for kind in kinds if self.named else ():
            tries = (kind(control) for control in self.random.choices(self.named, chances, k=4))
            if made := next(filter(None, tries), None):
                yield made

    def say(self, name: str, right: list[Control], where: str = "") -> Made:
        name = self.random.choice((name, name.lower()))
        if is_unspaced(name):
            return Made(self.random.choice(UNSPACED_VERBS).format(name), self.controls, right)
        step = self.random.choice(VERBS).format(
            self.random.choice(DRESS[:-1] if where else DRESS).format(name)
        )
        return Made(step + where, self.controls, right)

    def alike(self, control: Control) -> list[Control]:
        return [other for other in self.controls if stems(other.name) == stems(control.name)]

    def holders(self, text: str) -> list[Control]:
        return [c for c in self.controls if share(text, f"{c.name} {c.detail}") == 1]

    def literal(self, control: Control) -> Made:
        sort = {"field": " field", "tab": " tab", "switch": " switch"}.get(control.role, " icon")
        if self.random.random() < 0.3 and (sort != " icon" or self.is_small(control)):
            return Made(f"click the {control.name.lower()}{sort}", self.controls, [control])
        return self.say(control.name, [control])

    def in_sentence(self, control: Control) -> Made:
        """In place of the target of a written step."""
        (before, _), _, (after, _) = self.random.choice(SENTENCES)
        name = self.random.choice((control.name, control.name.lower())) + self.random.choice(KINDS)
        return Made(before + name + after, self.controls, self.alike(control))

    def related(self, control: Control) -> Made | None:
        """The neighbour that it names is not what it means."""
        other = self.random.choice(self.named).name
        where = f" {self.random.choice(RELATIONS)} {self.random.choice((other, other.lower()))}"
        return None if other == control.name else self.say(control.name, self.alike(control), where)

    def partial(self, control: Control) -> Made | None:
        every = control.name.split()
        start = self.random.randrange(len(every))
        part = " ".join(every[start : start + self.random.randint(1, 3)])
        usable = part != control.name and stems(part) and len(part) > 3 and self.holders(part) == [control]
        return self.say(part, [control]) if usable else None

    def padded(self, control: Control) -> Made | None:
        sort = self.random.choice((*SORTS, *control.context.lower().split()[:1]))
        if control.role == "radio":  # One more word makes it another option.
            return self.say(f"{self.random.choice(('Extra', 'Very', 'Half', 'Deep'))} {control.name}", [])
        return Made(f"click the {control.name.lower()} {sort}", self.controls, [control])

    def misspelt(self, control: Control) -> Made | None:
        at = self.random.randrange(len(control.name))
        usable = at > 1 and re.fullmatch(r"[A-Za-z ]{7,}", control.name) and self.random.random() < 0.4
        return self.say(control.name[:at] + control.name[at + 1 :], [control]) if usable else None

    def synonym(self, control: Control) -> Made | None:
        name = control.name.lower()
        swaps = [
            (own, other)
            for synonyms in SYNONYMS
            for own in synonyms
            if own in name and share(name, own) >= 0.5 and share(own, name) == 1
            for other in synonyms
            if other != own and other.isascii() == own.isascii() and not self.holders(other)
        ]
        if not swaps or control.role == "text":
            return None
        own, other = self.random.choice(swaps)
        if name != own and not self.is_small(control):
            return self.say(name.replace(own, other), [control])
        return Made(f"click the {other} {self.random.choice(('icon', 'button'))}", self.controls, [control])

    def by_detail(self, control: Control) -> Made | None:
        part = control.detail.split(", ")[0]
        return self.say(part, [control]) if len(part) > 3 and self.holders(part) == [control] else None

    def by_id(self, control: Control) -> Made | None:
        """As in an app whose icons have no description, only an id."""
        if not self.is_small(control) or len(control.name.split()) > 2:
            return None
        name = self.random.choice(("iv {}", "{} btn", "action bar {}", "home {} layout", "")).format(
            control.name
        )
        other = replace(control, name=name.lower(), resource_id=f"id/{control.name.replace(' ', '_')}_view")
        return self.swapped(self.say(control.name, [control]), control, other)

    def captioned(self, control: Control) -> Made | None:
        """As in an app whose tiles are pictures with the words beside them."""
        if control.role != "button" or len(self.alike(control)) > 1 or self.random.random() < 0.6:
            return None
        other = replace(control, name="", detail="", resource_id="", context=control.name)
        return self.swapped(self.say(control.name, [control]), control, other)

    def placed(self, control: Control) -> Made | None:
        where = self.place(control)
        return self.say(control.name, [control], f" at the {where}") if where else None

    def in_corner(self, _: Control) -> Made | None:
        down, across = self.random.choice(("top", "bottom")), self.random.choice(("left", "right"))
        there = [c for c in self.controls if self.place(c) == f"{down} {across}" and self.is_small(c)]
        x, y = (1 if across == "right" else -1), (1 if down == "bottom" else -1)
        last = max(there, key=lambda c: c.bounds.centre[0] * x + c.bounds.centre[1] * y, default=None)
        sort = self.random.choice(("icon", "button"))
        return Made(f"tap the {sort} in the {down} {across} corner", self.controls, [last]) if last else None

    def unlabelled(self, control: Control) -> Made | None:
        """As in an app whose icons have no words at all."""
        where = self.place(control)
        if not (self.is_small(control) and " " in where and len(self.alike(control)) == 1):
            return None
        name = "back" if control.name in ("Navigate up", "back or menu") else control.name.lower()
        step = f"click the {name} icon" + self.random.choice(("", f" at the {where}"))
        blank = replace(control, name="", detail="", resource_id="")
        return self.swapped(Made(step, self.controls, [control]), control, blank)

    def beside(self, anchor: Control) -> Made | None:
        a = anchor.bounds
        line = [c for c in self.controls if a.top <= c.bounds.centre[1] < a.bottom and c != anchor]
        column = [c for c in self.controls if a.left <= c.bounds.centre[0] < a.right and c != anchor]
        relation, there = self.random.choice((
            ("to the right of", [c for c in line if c.bounds.centre[0] > a.centre[0]]),
            ("to the left of", [c for c in line if c.bounds.centre[0] < a.centre[0]]),
            ("next to", line),
            ("below", [c for c in column if c.bounds.top >= a.bottom]),
            ("above", [c for c in column if c.bounds.bottom <= a.top]),
        ))  # fmt: skip
        if anchor.role == "switch":
            return Made(f"tap the switch next to {anchor.name}", self.controls, [anchor])
        if not there or len(self.alike(anchor)) > 1:
            return None
        control = min(
            there, key=lambda c: sum(abs(p - q) for p, q in zip(c.bounds.centre, a.centre, strict=True))
        )
        name = self.random.choice(("button", control.name or "icon"))
        return Made(f"tap the {name} {relation} {anchor.name}", self.controls, [control])

    def nth(self, control: Control) -> Made | None:
        def shape(c: Control) -> object:
            return c.role, c.resource_id, c.bounds.width

        twins = self.alike(control)
        peers = twins if len(twins) > 1 else [c for c in self.controls if shape(c) == shape(control)]
        area = self.view.screen.size[0] * self.view.screen.size[1]
        if len(peers) < 2 or (peers is not twins and sum(c.bounds.area for c in peers) < area / 5):
            return None
        peers = sorted(peers, key=lambda c: (c.bounds.top, c.bounds.left))
        word, at = self.random.choice((("first", 0), ("first", 0), ("second", 1), ("last", -1)))
        noun = control.name if len(twins) > 1 else self.random.choice(ITEMS)
        return Made(f"click the {word} {noun}", self.controls, [peers[at]])

    def twin(self, _: Control) -> Made | None:
        twins = [c for c in self.named if c.position and c.context]
        control = self.random.choice(twins) if twins else None
        if not control or sum(c.context == control.context for c in self.alike(control)) > 1:
            return None
        form = self.random.choice(("{} {}", "tap {} for {}", "click the {} button of {}"))
        return Made(form.format(control.name, control.context.split(", ")[0]), self.controls, [control])

    def switched(self, control: Control) -> Made | None:
        if control.role not in ("switch", "checkbox"):
            return None
        if (
            control.position
            and control.context
            and [c.context for c in self.controls].count(control.context) == 1
        ):
            return Made(f"Switch on {control.context.split(', ')[0].lower()}", self.controls, [control])
        name = " ".join(control.name.split()[self.random.randint(0, len(control.name.split()) // 2) :])
        return Made(f"{self.random.choice(('Turn on', 'Disable'))} {name.lower()}", self.controls, [control])

    def typed(self, _: Control) -> Made | None:
        named = [field for field in self.fields if field.name and field.role == "field"]
        if not named:
            return None
        field = self.random.choice(named)
        step = f'Type "x" into {self.random.choice(FIELDS).format(" ".join(field.name.split()[-2:]))}'
        others = [other for other in self.fields if other != field][: self.random.randint(1, 4)]
        if others and self.random.random() < 0.2:  # The field lies below the fold.
            return Made(step, others, [])
        return Made(step, self.fields, [field])

    def absent(self, _: Control) -> Made | None:
        name = self.random.choice(self.elsewhere)
        shown = any(share(name, c.name) >= 0.6 for c in self.controls)
        where = self.random.choice(("", "", "", " icon", " at the top", " at the bottom right"))
        return None if shown else self.say(name, [], where)

    def removed(self, control: Control) -> Made | None:
        made = self.say(control.name, [])
        rest = [other for other in self.controls if other not in self.holders(control.name)]
        return replace(made, controls=rest) if rest else None

    def altered(self, control: Control) -> Made | None:
        every = control.name.split()
        at = self.random.randrange(len(every))
        other = self.random.choice(self.elsewhere).split()[-1]
        name = " ".join(
            [*every[:at], str(int(every[at]) + 7) if every[at].isdecimal() else other, *every[at + 1 :]]
        )
        return self.say(name, []) if 1 < len(every) < 4 and not self.holders(name) else None

    def opposite(self, control: Control) -> Made | None:
        every = control.name.lower().split()
        swaps = [(a, b) for pair in OPPOSITES for a, b in (pair, pair[::-1]) if a in every]
        if not swaps or control.checked is not None:
            return None
        name = control.name.lower().replace(*self.random.choice(swaps))
        return self.say(name, self.holders(name))

    def beyond_reach(self, control: Control) -> Made | None:
        deed = self.random.choice(("Save", "Share", "Delete", "Export", "Print", "Archive"))
        offered = any(share(deed, c.name) for c in self.controls)
        return None if offered else Made(f"{deed} the {control.name.lower()}", self.controls, [])

    def is_small(self, control: Control) -> bool:
        return control.bounds.width < self.view.screen.size[0] / 5

    def place(self, control: Control) -> str:
        x, y = (at / length for at, length in zip(control.bounds.centre, self.view.screen.size, strict=True))
        down = "top" if y < 0.17 else "bottom" if y > 0.8 else ""
        across = "left" if x < 0.25 else "right" if x > 0.75 else ""
        return f"{down} {across}".strip() if down else ""

    @staticmethod
    def swapped(made: Made, control: Control, other: Control) -> Made:
        return Made(made.step, [other if c is control else c for c in made.controls], [other])
