"""What a screen offers: its controls, its text and its candidates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from taploop.screen.tree import NO_MARKUP, Direction, Markup, Point, Rect, Screen

Kind = Literal[
    "tap", "long_press", "type", "set", "scroll", "drag", "swipe", "double_tap", "pinch",
    "back", "home", "enter", "key", "hide_keyboard", "open_app", "wait",
]  # fmt: skip
Role = Literal[
    "text", "image", "button", "tab", "field", "switch", "checkbox", "radio",
    "slider", "picker", "list", "progress",
]  # fmt: skip
Verdict = Literal["act", "done", "blocked"]


@dataclass(frozen=True, slots=True)
class Control:
    """One thing that a person sees or can use."""

    role: Role
    bounds: Rect
    name: str = ""
    """What a person would call it: its own words, else a child's, a caption's, a hint or its id's."""
    detail: str = ""
    """Its other visible words, such as a row's second line."""
    context: str = ""
    """Words of its row or neighbours, which tell it from its twins."""
    position: str = ""
    """Its place among twins, such as "2 of 3"."""
    resource_id: str = ""
    value: str | None = None
    """What a field, slider or picker holds. Never a password."""
    checked: bool | None = None
    selected: bool = False
    enabled: bool = True
    focused: bool = False
    password: bool = False
    site: str = ""
    """Who receives what is typed here, where that is not the app or page in front."""
    guessed: bool = False
    """Its name is not on the screen: it comes from an id."""
    pixels: str = ""
    """It is "icon" if its name comes from a screenshot."""
    merged: bool = field(default=False, compare=False)
    """Its texts look alike and may be several controls, of which a tap reaches only the first."""
    spare: bool = field(default=False, compare=False, repr=False)
    """It may well take no tap, so it is used only where no other control fits."""
    whole: "Control | None" = field(default=None, compare=False, repr=False)
    """The control of which it is one text."""
    markup: Markup = field(default=NO_MARKUP, compare=False, repr=False)
    path: tuple[int, ...] = field(default=(), compare=False, repr=False)
    """The numbers of the tree's nodes from the root down to it."""
    item: int | None = field(default=None, compare=False, repr=False)
    """The number of the nearest row or card on that path."""

    @property
    def own_words(self) -> str:
        return "\n".join(filter(None, (self.name, self.detail, self.value)))

    def __str__(self) -> str:
        name = f'"{self.name[:60]}"' if self.name else f"an unnamed {self.role}"
        return f"{name} ({self.context[:30] or self.position})" if self.position else name


@dataclass(frozen=True, slots=True)
class Candidate:
    """One action that is possible now. Its id is valid for one observation."""

    id: str
    kind: Kind
    label: str
    point: Point | None = None
    """Where the finger lands."""
    text: str | None = None
    """The text to type, the value to set, the name of an app or key, or the way of a swipe or pinch."""
    probability: float | None = None
    direction: Direction | None = None
    end: Point | None = None
    """Where the finger lifts, in a scroll, swipe or drag."""
    app: str = ""
    """The package that `open_app` opens, if the name is known to mean just one."""
    control: Control | None = field(default=None, repr=False)
    key: str = field(default="", repr=False)
    """The same action on the same control has the same key in every observation, wherever it lies."""
    place: str = field(default="", repr=False)
    """The place in a page's outline that a scroll goes straight to."""
    unfolds: bool = False
    """A search makes this tap, to open or close a section."""
    secret: bool = False
    """The text holds a secret, which a device must keep out of its logs or refuse."""


@dataclass(frozen=True, slots=True)
class App:
    name: str
    id: str = ""


@dataclass(frozen=True, slots=True)
class Offer:
    """What the goal and the run so far add to, or take from, a screen's candidates."""

    texts: tuple[str, ...] = ()
    """Texts to type, or values to set."""
    apps: tuple[App, ...] = ()
    ends: frozenset[str] = frozenset()
    """Keys of the scrolls that moved nothing on this screen."""
    holds: bool = False
    """The goal speaks of a long press, so offer one on controls that do not declare it, too."""
    wording: str = ""
    """The goal's words, which may name an option of a long picker."""
    names: tuple[str, ...] = ()
    """What the goal's steps ask to touch. Such words can be tapped even if they declare no tap."""


@dataclass(frozen=True, slots=True)
class View:
    text: str
    """Exactly the screen text that the chooser reads."""
    candidates: tuple[Candidate, ...]
    controls: tuple[Control, ...] = field(repr=False)
    screen: Screen = field(repr=False)
    choice: Candidate | None = None
    verdict: Verdict | None = None
    reason: str = ""
    offer: Offer | None = field(default=None, compare=False, repr=False)
    """What it was made with. None for the paper's view, to which pixels add nothing."""

    def offered(self, *kinds: Kind) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.kind in kinds]

    def on(self, control: Control, *kinds: Kind, text: str | None = None) -> Candidate | None:
        """The control's candidate of the first of `kinds` that it has."""
        own = [c for c in self.candidates if c.text in (None, text) and c.control == control]
        return next((candidate for kind in kinds for candidate in own if candidate.kind == kind), None)

    def touchable(self) -> list[Control]:
        """With those that cannot be touched now, so that a step that names one lands on no neighbour."""
        live = dict.fromkeys(c.control for c in self.offered("tap", "long_press") if c.control)
        inert = (c for c in self.controls if not c.enabled or c.selected or c.checked is not None)
        return list(live | dict.fromkeys(inert))

    def inputs(self) -> list[Control]:
        """The controls that hold a value."""
        return [control for control in self.controls if control.role in ("field", "slider", "picker")]


See = Callable[[Screen, Offer], View]
