import json

import pytest

from taploop.bench.steps import score
from taploop.cli.suites import print_steps
from taploop.core.goals import Choice
from taploop.errors import InputError
from taploop.models.local import LocalChooser
from taploop.screen.paper import see_raw
from taploop.screen.see import see

SCREEN = """<hierarchy><node class="android.widget.FrameLayout" package="a" bounds="[0,0][1000,2000]">
<node class="android.widget.Button" text="Save" clickable="true" enabled="true" bounds="[0,200][1000,400]"/>
<node class="android.widget.Button" text="Help" clickable="true" enabled="true" bounds="[0,400][1000,600]"/>
<node class="android.widget.EditText" hint="Name" clickable="true" enabled="true" bounds="[0,600][1000,800]"/>
</node></hierarchy>"""
SAVE, HELP, NAME, NOTHING = ([0, top, 1000, top + 200] for top in (200, 400, 600, 1500))
STEPS = [
    {"goal": "right", "action": "tap", "bounds": SAVE},
    {"goal": "[bold]other\x1b[2J", "action": "tap", "bounds": HELP},
    {"goal": "unlisted", "action": "tap", "bounds": NOTHING},
    {"goal": "blocked", "action": "tap", "bounds": SAVE},
    {"goal": "done", "action": "tap", "bounds": SAVE},
    {"goal": "done", "action": "done"},
    {"goal": "naïve", "action": "blocked"},
]


class Saves:
    """Thinks most of Save, and taps it unless the goal's text is a verdict."""

    endpoint = "a script"

    def __init__(self):
        self.questions = []

    def warm(self):
        pass

    def choose(self, question, budget):
        self.questions.append(question)
        save = question.view.candidates[0]
        hands_off = question.goal.text in ("done", "blocked")
        return Choice(*((question.goal.text, None) if hands_off else ("act", save)), {save.id: 0.4})


def written(folder, steps, encoding="utf-8", end="\n"):
    (folder / "screen.xml").write_text(SCREEN)
    lines = (
        s if isinstance(s, str) else json.dumps({"screen": "screen.xml"} | s, ensure_ascii=False)
        for s in steps
    )
    (folder / "steps.jsonl").write_bytes((end.join(lines) + end).encode(encoding))
    return folder / "steps.jsonl"


def test_the_three_diagnoses_are_kept_apart(tmp_path):
    report = json.loads(json.dumps(score(written(tmp_path, STEPS), see, Saves())))
    expected = {"coverage": (4, 5), "selection": (1, 4), "handoff": (1, 2), "done_too_early": (1, 5)}
    expected |= {"top1": (3, 5), "acting": (4, 7), "right_when_acting": (1, 4), "right": (2, 7)}
    assert {name: (report[name]["count"], report[name]["of"]) for name in expected} == expected
    misses = [(miss["line"], miss["diagnosis"]) for miss in report["misses"]]
    assert misses == [(2, "selection"), (3, "coverage"), (4, "selection"), (5, "handoff"), (7, "handoff")]


def test_a_goals_label_never_reaches_the_chooser(tmp_path):
    chooser, step = (
        Saves(),
        {"goal": "Fill in her name", "action": "type", "bounds": NAME, "text": "Marigold"},
    )
    assert score(written(tmp_path, [step]), see, chooser)["coverage"]["count"] == 0
    assert "Marigold" not in repr(chooser.questions)


def test_an_episode_is_replayed_with_one_goal_and_its_history(tmp_path):
    actions = [
        {"action": "type", "bounds": NAME, "text": "Ada"},
        {"action": "tap", "bounds": SAVE},
        {"action": "done"},
    ]
    steps = [{"episode": episode, "task": "Add Ada"} | action for episode in "ab" for action in actions]
    score(written(tmp_path, steps), see, chooser := Saves())
    assert len({question.goal for question in chooser.questions}) == 1
    histories = [[step.action.kind for step in question.steps] for question in chooser.questions]
    assert histories == [[], ["type"], ["type", "tap"]] * 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    clean = score(written(tmp_path, STEPS), see, Saves())
    saved = score(written(tmp_path, [*STEPS, "", " "], encoding, "\r\n"), see, Saves())
    assert (saved["right"], saved["misses"]) == (clean["right"], clean["misses"])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{oops", "JSON"),
        ("[]", "object"),
        ({"goal": "x", "action": "poke"}, "action"),
        ({"goal": "x", "action": "tap"}, "needs bounds"),
        ({"goal": "x", "action": "tap", "bounds": [1, 2]}, "bounds"),
        ({"action": "done"}, "goal or a task"),
        ({"goal": "x", "action": "done", "screen": "absent.xml"}, "absent.xml"),
        ({"goal": "x", "action": "done", "screen": "a\0b"}, "cannot be read"),
        ({"goal": "x", "action": "done", "screen": "steps.jsonl"}, ""),
    ],
)
def test_a_bad_line_is_named_before_any_model_is_asked(tmp_path, bad, cause):
    chooser = Saves()
    with pytest.raises(InputError, match=rf"steps\.jsonl, line 3: .*{cause}"):
        score(written(tmp_path, [STEPS[0], "", bad]), see, chooser)
    assert not chooser.questions


def test_the_table_shows_a_files_words_as_they_are(tmp_path, capsys):
    print_steps(score(written(tmp_path, STEPS), see, Saves()))
    shown = capsys.readouterr().out
    assert "[bold]other" in shown and "\x1b" not in shown and "80.0%" in shown


def test_the_local_chooser_keeps_its_score_on_recorded_screens(shared):
    chooser, path = LocalChooser(), shared / "steps" / "goals.jsonl"
    ours, paper = score(path, see, chooser), score(path, see_raw, chooser)
    # The file labels a few statements with an action, and a statement ranks no candidate.
    assert ours["top1"]["share"] >= 0.85 and ours["right"]["count"] >= 345
    assert ours["right_when_acting"]["share"] >= 0.93 and ours["acting"]["share"] >= 0.69
    assert ours["coverage"]["share"] > paper["coverage"]["share"]
