"""Reading flows: values stay as typed, and each mistake names its file and line."""

import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from taploop.agent.values import fill
from taploop.errors import InputError
from taploop.flows import load_flow, load_flows
from taploop.flows.kinds import json_schema
from taploop.flows.recording import Entry, RecordedAction, RecordedGoal, read_recording, write_recording
from taploop.flows.variables import Template, unfill
from taploop.verify.judgement import Evidence
from tests.flows.rig import write
from tests.test_docs import blocks


def steps(folder, text, **variables):
    return [str(step) for step in load_flow(write(folder, text), variables).steps]


@pytest.mark.parametrize(
    "value", ["007", "no", "7:30", "1e3", "0x1F", "null", "~", "2026-03-10", "1.10", "On"]
)
def test_values_stay_as_typed(tmp_path, value):
    flow = f"vars:\n  X: {value}\nsteps:\n- see: {value}\n- field: A\n  is: {value}\n- do: Type ${{X}}"
    assert steps(tmp_path, flow) == [f"see: {value}", f'field: A is "{value}"', f"do: Type {value}"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Tap Save", "do: Tap Save"),
        ("do: Tap\xa0Save", "do: Tap Save"),
        ("{field: Name, is: ''}", 'field: Name is ""'),
        ("{field: Name, contains: Ann}", 'field: Name contains "Ann"'),
        ("field: {Name: Ann}", 'field: Name is "Ann"'),
        ("field: {name: Ann}", 'field: name is "Ann"'),
        ("switch: {Wi-Fi: on}", "switch: Wi-Fi is on"),
        ("off: Wi-Fi", "switch: Wi-Fi is off"),
        ("see: Order #123 confirmed", "see: Order #123 confirmed"),
        ("see: Order #123  # the last one", "see: Order #123"),
        ("see: #1 fan", "see: #1 fan"),
        ("field: Colour\n  is: #fff", 'field: Colour is "#fff"'),
        ("type: #1", "type: #1"),
        ("see: Order # the last one", "see: Order"),
        ("tap: {text: Edit, in: Hinges}", "tap: {text: Edit, in: Hinges}"),
        ("{into: Name, type: 007}", "type: 007, into: Name"),
    ],
)
def test_the_obvious_forms_of_a_step_are_read(tmp_path, written, meant):
    assert steps(tmp_path, f"steps:\n- {written}") == [meant]


def test_an_optional_step_does_not_wait(tmp_path):
    [step] = load_flow(write(tmp_path, "steps:\n- {do: Tap OK, optional: yes}")).steps
    assert (str(step), step.optional, step.timeout) == ("do: Tap OK", True, 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_flow(tmp_path, encoding):
    (path := tmp_path / "a.yaml").write_bytes(
        "app: Notes\r\nsteps:\r\n  - see: Café  \r\n\r\n".encode(encoding)
    )
    assert [(str(step), step.place.line) for step in load_flow(path).steps] == [("see: Café", 3)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_text_with_a_number_sign_ends_with_its_line(tmp_path, end):
    (path := tmp_path / "a.yaml").write_bytes(end.join(["steps:", "- see: A #1 ", "- see: B #2"]).encode())
    assert [step.words for step in load_flow(path).steps] == ["A #1", "B #2"]


BOMB = "vars:\n  a0: &a0 [x, x]\n" + "".join(
    f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9)
)
DOUBLING = "vars:\n  a0: xx\n" + "".join(f"  a{n + 1}: ${{a{n}}}${{a{n}}}\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "no steps"),
        ("app: A\nsteps: []", 2, "no steps"),
        ("app: A\nstep:\n- do: x", 2, "Did you mean `steps`"),
        ("steps:\n- do: x\n- chek: y", 3, "Did you mean `check`"),
        ("steps:\n- do: x\n  do: y", 3, "already given on line 2"),
        ("steps:\n- do: x\n  see: y", 2, "both `do` and `see`"),
        ("steps:\n- do: x\n  is: y", 3, "does not go with"),
        ("steps:\n- do:Tap Save", 2, "space after"),
        ("steps:\n- do: x\n- see: Total: 5", 3, "quotes"),
        ("steps:\n- see: 'open\n- do: x\n- do: y", 2, "not YAML"),
        ("steps:\n\t- do: x", 2, "tabs"),
        ("app:\xa0A\nsteps: [x]", 2, "no-break spaces"),
        ("steps:\n- see: # 1", 2, "empty"),
        ("steps:\n- not_see: [Draft]", 2, "quotes"),
        ("steps:\n- Do: x", 2, "Did you mean `do`"),
        ("steps:\n- not-see: x", 2, "Did you mean `not_see`"),
        ("steps:\n- see: !important news", 2, "quotes"),
        ("steps:\n- see: &more news", 2, "quotes"),
        ("steps:\n- not_see: Error\n   - Tap OK", 2, "indented too far"),
        ("steps:\n- see: a\x00", 2, "plain text"),
        ("steps:\n- do: x\n---\nsteps:\n- do: y", 4, "one flow"),
        ("vars: {NAME: a}\nsteps:\n- do: Type ${NAM}", 3, "Did you mean `NAME`"),
        ("vars: {A: ''}\nsteps:\n- see: ${A}", 3, "empty"),
        ("steps:\n- tap: {txt: Save}", 2, "`tap.txt`: is not a key"),
        ("steps:\n- set: City", 2, "needs `to`"),
        ("steps:\n- {tap: Save, into: Name}", 2, "does not go with"),
        ("steps:\n- field: Name", 2, "is: Ann"),
        ("steps:\n- switch: A\n  is: maybe", 3, "true or false"),
        ("steps:\n- see: a\n  timeout: soon", 3, "seconds"),
        ("steps:\n- include: nowhere.yaml", 2, "no file"),
        ("steps:\n- do: x\n- include: flow.yaml", 3, "flow.yaml → flow.yaml"),
        ("app: A\nurl: https://a.test\nsteps: [x]", 2, "not both"),
        ("url: a.test\nsteps: [x]", 1, "https://"),
        ("secrets:\n- TAPLOOP_UNSET\nsteps: [x]", 2, "Set the environment variable"),
        ("secrets:\n  PIN: hunter2\nsteps: [x]", 1, "stays out of the file"),
        ("steps:\n- type: ${X}\n- {read: A, as: X}", 2, "`read` it first"),
        ("steps:\n- if: a\n  then: {read: A, as: X}\n  else: {type: '${X}'}", 4, "not defined"),
        ("vars: {X: a}\nsteps:\n- read: A\n  as: X", 4, "already"),
        ("steps:\n- {read: A, as: X}\n- do: ${X}", 3, "comes from the screen"),
        ("steps:\n- {read: A, as: X}\n- run: Open ${X}", 3, "comes from the screen"),
        ("steps:\n- {read: A, as: X}\n- screenshot: ${X}", 3, "screenshot"),
        ("url: http://a.test/${X}\nsteps:\n- {read: A, as: X}", 1, "a step reads"),
        ("steps:\n- screenshot: ../a", 2, "no path"),
        ("steps:\n- if: a\n  then:\n- see: b", 3, "no steps"),
        ("steps:\n- if: a\n  then: x\n- else: y", 4, "first key"),
        ("steps:\n- repeat: 1001\n  steps: x", 2, "up to 1000"),
        ("steps:\n- repeat: 5\n  max: 4\n  steps: x", 2, "up to 4"),
        pytest.param("steps: &a [*a]", 1, "aliases", id="an alias of itself"),
        pytest.param(BOMB + "steps: [x]", None, "aliases", id="aliases that multiply"),
        pytest.param(DOUBLING + "steps: [x]", 16, "longer than", id="variables that double"),
        pytest.param("steps: " + "[" * 5000, 1, "deep", id="deep"),
        pytest.param("# " + "x" * 2**20, 1, "bytes", id="large"),
    ],
)
def test_a_mistake_names_its_file_and_line(tmp_path, text, line, words):
    path = write(tmp_path, text)
    with pytest.raises(InputError) as raised:
        load_flow(path)
    assert str(raised.value).startswith(f"{path}:{line}: " if line else f"{path}:")
    assert words in str(raised.value) and "hunter2" not in str(raised.value)


SCHEMA = jsonschema.validators.validator_for(json_schema())(json_schema())


def fits_schema(text):
    """An editor reads YAML 1.2, where `on` is a word and 7 a number."""
    as_text, typed = yaml.load(text, yaml.BaseLoader), yaml.safe_load(re.sub(r"\b(on|off):", r"'\1':", text))
    return {SCHEMA.is_valid(as_text), SCHEMA.is_valid(typed)}


def test_the_schema_takes_every_example():
    SCHEMA.check_schema(SCHEMA.schema)
    root = Path(__file__).parents[2]
    flows = [path.read_text(encoding="utf-8") for path in root.glob("examples/*/*.yaml")]
    flows += [text for text in blocks(root / "docs/flows.md", "yaml") if "format: 1" not in text]
    flows += [f"steps:\n{text}" for text in blocks(root / "docs/steps.md", "yaml")]
    assert [text for text in flows if fits_schema(text) != {True}] == [] and len(flows) > 8


@pytest.mark.parametrize(
    "step",
    [
        "chek: a",
        "{do: a, see: b}",
        "{do: a, is: b}",
        "{see: a, timeout: soon}",
        "not_see: [a]",
        "tap: {txt: a}",
        "tap: {role: lever}",
        "set: City",
        "read: Total",
        "if: a",
        "{if: {tap: a}, then: b}",
        "{if: a, then: [chek: b]}",
        "repeat: 2",
        "{repeat: twice, steps: a}",
        "{repeat: {until: a}, steps: a}",
        "{repeat: {while: a}, max: -1, steps: a}",
    ],
)
def test_the_schema_and_the_loader_refuse_the_same_steps(tmp_path, step):
    path = write(tmp_path, f"app: A\nsteps: [x]\nafter:\n- {step}")
    with pytest.raises(InputError, match=r"flow.yaml:4: "):
        load_flow(path)
    assert fits_schema(path.read_text()) == {False}


def test_a_flows_own_unique_wins_and_a_part_sees_what_was_read(tmp_path):
    write(tmp_path, "vars: {X: default}\nsteps:\n- see: ${X} ${UNIQUE}", "part.yaml")
    flow = "vars: {UNIQUE: mine}\nsteps:\n- {read: A, as: X}\n- include: part.yaml"
    assert steps(tmp_path, flow)[1] == "see: ${X} mine"


def test_includes_that_multiply_are_refused(tmp_path):
    write(tmp_path, "steps: [x]", "0.yaml")
    for level in range(1, 12):
        path = write(tmp_path, "steps:\n" + f"- include: {level - 1}.yaml\n" * 9, f"{level}.yaml")
    with pytest.raises(InputError, match="over 2,000 steps"):
        load_flow(path)


def test_the_nearest_value_of_a_variable_wins_over_a_default(tmp_path):
    write(
        tmp_path, "vars: {A: part, B: part, C: part, D: part}\nsteps:\n- see: ${A} ${B} ${C} ${D}", "p/q.yaml"
    )
    flow = "vars: {B: flow, C: flow, D: flow}\nsteps:\n- include: p/q.yaml\n  vars: {D: include}"
    assert steps(tmp_path, flow, C="flag", D="flag") == ["see: part flow flag include"]


def test_a_folder_gives_its_flows_but_not_their_parts_or_recordings(tmp_path):
    write(tmp_path, "app: A\nvars: {X: 1}\nsteps:\n- include: parts/in.yaml", "a.yaml")
    write(tmp_path, "steps:\n- see: ${X}", "parts/in.yaml")
    write(tmp_path, "format: 1", "a.replay.yaml")
    write(tmp_path, "on: push", ".github/ci.yml")
    write(tmp_path, "steps: [x]", "deep/b.yml")
    assert [flow.name for flow in load_flows([tmp_path, tmp_path / "a.yaml"])] == ["a", "b"]


def test_a_url_may_be_a_file_beside_the_flow(tmp_path):
    page = write(tmp_path, "<p>", "my page.html")
    assert load_flow(write(tmp_path, "url: my page.html?a=1#b\nsteps: [x]")).url == f"{page.as_uri()}?a=1#b"


KEYS = st.sampled_from(
    "steps vars do see field switch is optional secrets tap if then repeat while read as tags after".split()  # noqa: SIM905
)
DATA = st.recursive(
    st.sampled_from(["", "x", "on", "${x}"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(DATA, DATA)
def test_any_shape_of_file_is_a_flow_or_a_mistake(tmp_path_factory, heading, step):
    data = (heading if isinstance(heading, dict) else {}) | {"steps": [step]}
    path = write(tmp_path_factory.getbasetemp(), json.dumps(data))
    try:
        assert load_flow(path).steps
    except InputError as error:
        assert str(error).startswith(f"{path}:1: ")


@given(st.text("ab 1,"), st.text("ab 1", min_size=1))
def test_filling_undoes_unfilling(text, value):
    assert fill(unfill(text, {"X": value}), {"X": value}) == text


def test_a_label_is_not_taken_for_a_variable_that_happens_to_match_it():
    template = Template("Type ${TEXT} into Title", {"TEXT": "Title", "WHO": "Ann"})
    assert (template.text("Title"), template.label("Title")) == ("${TEXT}", "Title")
    assert (template.label("Ann"), template.label("Ann Lee")) == ("${WHO}", "Ann Lee")


ODD = [
    "!a",
    "&a",
    "*a",
    " #1",
    "- ",
    ": ",
    "---",
    "? ",
    "{",
    "'",
    '"',
    "\n",
    "\x85",
    "\ufeff",
    "\ud83d",
    "\0",
    " ",
]
texts = st.lists(st.text(max_size=4) | st.sampled_from([*ODD, "x" * 130]), max_size=4).map("".join)


@given(texts, texts)
def test_a_recording_keeps_any_text(tmp_path_factory, name, text):
    move = RecordedAction(action="type", role="field", name=name, text=text, row=(text,), turns="off")
    entries = [
        Entry(do="a", goals=(RecordedGoal(actions=(move,)),)),
        Entry(do="b", goals=(RecordedGoal(),)),
        Entry(do=name, only_if={"A": text}, unlike=(name, text)),
        Entry(
            run=text, goals=(RecordedGoal(name, text, (move, move)),), evidence=(Evidence(text, row=name),)
        ),
    ]
    write_recording(path := tmp_path_factory.getbasetemp() / "a.replay.yaml", entries)
    assert read_recording(path) == entries


@given(st.lists(st.lists(texts, max_size=8), max_size=5))
def test_whatever_its_size_a_replay_that_is_on_disk_can_be_read(tmp_path_factory, rows):
    path, old = tmp_path_factory.mktemp("replay") / "a.replay.yaml", [Entry(do="a")]
    new = [Entry(do="a", unlike=tuple(row)) for row in rows]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("taploop.flows.source.MAX_BYTES", 400)
        patch.setattr("taploop.flows.source.MAX_VALUES", 25)
        write_recording(path, old)
        try:
            write_recording(path, new)
        except InputError:
            new = old
        assert read_recording(path) == new


@pytest.mark.parametrize(
    "text", ["format: 2", "", "<<<<<<< HEAD\na: b", "format: 1\nsteps:\n- actions: [{action: fly}]"]
)
def test_a_damaged_or_newer_recording_is_refused_with_a_way_out(tmp_path, text):
    with pytest.raises(InputError, match=r"flow.yaml:\d: .* Delete this replay file"):
        read_recording(write(tmp_path, text))
