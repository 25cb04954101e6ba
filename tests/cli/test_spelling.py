"""The typed spelling that `look` shows for each control."""

import yaml
from hypothesis import given
from hypothesis import strategies as st

import taploop
from taploop.cli.output import print_view
from taploop.language.schema import read_typed
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from taploop.screen.view import Offer
from taploop.verify.match import match

WORDS = st.sampled_from(["", "Edit", "edit", "Milk", "Tea", "007", "no", "a: b, c", "#1", "×"])
PARTS = st.tuples(
    st.sampled_from(["Button", "TextView", "CheckBox", "EditText"]), WORDS, st.sampled_from("aab ")
)


def screen(rows):
    def part(x, y, kind, words, id):
        return (
            f'<node class="android.widget.{kind}" text="{words}" resource-id="{id.strip()}" enabled="true" '
            f'clickable="{str(kind != "TextView").lower()}" bounds="[{x},{y}][{x + 300},{y + 150}]"/>'
        )

    lines = (
        f'<node class="android.widget.LinearLayout" bounds="[0,{y}][1080,{y + 150}]">'
        + "".join(part(at * 350, y, *each) for at, each in enumerate(row))
        + "</node>"
        for y, row in zip(range(200, 2000, 200), rows, strict=False)
    )
    return f'<hierarchy><node package="a.b" bounds="[0,0][1080,2400]">{"".join(lines)}</node></hierarchy>'


def named(view, capsys):
    """Each candidate that has a control, with what its printed spelling matches."""
    print_view(view, as_json=False)
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if "  → " in line}
    for candidate in view.offered("tap"):
        if candidate.id not in lines and candidate.control.role == "text":
            continue  # A name always means a control that can be used, before a text of the same words.
        step = yaml.load(f"tap: {lines[candidate.id].partition('  → ')[2]}", yaml.BaseLoader)
        yield candidate.control, match(read_typed(step).target, view, view.touchable())


def test_each_spelling_names_its_control_and_no_other(capsys):
    @given(st.lists(st.lists(PARTS, min_size=1, max_size=3), min_size=1, max_size=5))
    def holds(rows):
        for control, found in named(see(parse_xml(screen(rows).encode()), Offer()), capsys):
            assert found == [control]

    holds()


def test_a_twin_is_named_by_its_row(tmp_path, capsys):
    rows = [[("TextView", name, ""), ("Button", "Edit", "")] for name in ("Milk", "Tea")]
    (path := tmp_path / "a.xml").write_text(screen(rows))
    print_view(taploop.look(path), as_json=False)
    assert "→ {text: Edit, in: Tea}" in capsys.readouterr().out
