"""The manual's code runs, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import yaml

from taploop.language.schema import read_typed
from tests.rig.runs import command

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/checks.md"])
def test_the_python_examples_run(page):
    (example,) = blocks(ROOT / page, "python")
    assert "assert" in example
    exec(example, {})


def test_the_readmes_commands_that_need_no_key_run(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    lines = [shlex.split(line, comments=True) for line in "".join(blocks(PAGES[0], "sh")).splitlines()]
    commands = [words[1:] for words in lines if words[0] == "taploop" and words[1] != "mcp"]
    assert len(commands) == 3
    for arguments in commands:
        done = command(*arguments, env={"TAPLOOP_DEVICE": "practice"}, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_steps_pages_command_runs():
    (line,) = blocks(ROOT / "docs/steps.md", "sh")
    done = command(*shlex.split(line)[1:])
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_typed_step_shown_is_one_that_can_be_carried_out():
    (example,) = blocks(ROOT / "docs/steps.md", "yaml")
    verbs = {read_typed(step).verb for step in yaml.safe_load(example)}
    assert verbs == {"tap", "type", "set", "turn", "press", "swipe", "drag", "pinch", "refresh", "scroll"}


@pytest.mark.parametrize("page", ["docs/flows.md", "docs/setup.md"])
def test_the_example_flow_passes(tmp_path, page):
    (flow := tmp_path / "flow.yaml").write_text(blocks(ROOT / page, "yaml")[0], encoding="utf-8")
    done = command("test", "-d", "practice", str(flow))
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, _, anchor in re.findall(r"\]\((?!http)([^)#]*)(#([^)]*))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)$", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
