"""Small screens for a practice phone to show, with controls that are easily mistaken for one another."""

from xml.sax.saxutils import quoteattr

from taploop.practice import PracticePhone


def node(widget, bounds, *children, text="", more=""):
    box = "[{},{}][{},{}]".format(*bounds)
    own = f'class="android.widget.{widget}" package="a.b" text={quoteattr(text)} bounds="{box}"'
    return f'<node {own} enabled="true" {more}>{"".join(children)}</node>'


def dump(*nodes):
    return f'<hierarchy rotation="0">{node("FrameLayout", (0, 0, 1080, 2400), *nodes)}</hierarchy>'.encode()


def button(text, top, left=0, more=""):
    return node("Button", (left, top, 1080, top + 150), text=text, more=f'clickable="true" {more}')


def buttons(*names):
    return dump(*(button(name, 300 + 300 * at) for at, name in enumerate(names)))


def row(name, top):
    """Its button's id is the one thing that tells it from the other rows' buttons."""
    title = node("TextView", (40, top, 500, top + 150), text=name)
    archive = button("Archive", top, 700, f'resource-id="a.b:id/b{top}"')
    return node("LinearLayout", (0, top, 1080, top + 200), title, archive)


ROWS = {"Milk": 300, "Bread": 500, "Eggs": 700}
SHOPPING = dump(node("ListView", (0, 300, 1080, 900), *(row(*each) for each in ROWS.items())))


def showing(*screens):
    """A practice phone that answers a tap on the last of these screens with another page."""
    practice = PracticePhone()
    practice.show(*screens, buttons("Next page"))
    return practice


def rows_touched(practice):
    heights = [gesture.point[1] for gesture in practice.gestures]
    return [name for y in heights for name, top in ROWS.items() if top <= y < top + 200]
