"""No output replaces a file of another kind, and no failure leaves a JUnit file green."""

import os
import re
import shutil
import signal
import subprocess
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest

import taploop
from taploop.ledger.report import write_report
from taploop.practice import PracticePhone
from tests.flows.rig import play, write
from tests.rig import runs
from tests.rig.forked import command
from tests.rig.runs import PARAPHRASE, command_line
from tests.rig.services import JevServer, Silence

FLOW = "app: Notes\ntimeout: 0\nsteps:\n- see: Shopping"
GREEN = '<testsuites tests="1" failures="0" errors="0"><testsuite><testcase/></testsuite></testsuites>'
SUITE = Path(__file__).parents[1] / "bench" / "format-1"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def errors(junit):
    root = ElementTree.parse(junit).getroot()
    messages = [error.get("message") for error in root.iter("error")]
    assert root.get("errors") == str(len(messages))
    return messages


@pytest.fixture
def run_dir():
    with taploop.connect("practice") as phone:
        return phone.do({"tap": "Settings"}).run_dir


@pytest.mark.parametrize("junit", ["a.yaml", "a.replay.yaml", "link.xml", "pom.xml", "absent/../pom.xml"])
def test_junit_replaces_no_other_file_and_says_so_before_the_phone_is_touched(tmp_path, adb, junit):
    (tmp_path / "link.xml").symlink_to(write(tmp_path, FLOW, "a.yaml"))
    write(tmp_path, FLOW, "b.yaml")
    write(tmp_path, "<?xml version='1.0'?><project><testsuites/></project>", "pom.xml")
    before, serial = contents(tmp_path), adb.attach(phone := PracticePhone())
    done = command("test", "--junit", junit, "b.yaml", "-d", serial, cwd=tmp_path)
    assert contents(tmp_path) == before
    assert (done.returncode, phone.reads) == (2, 0) and Path(junit).name in done.stderr


@pytest.mark.parametrize(
    ("flags", "env"),
    [
        (["absent.yaml"], {}),
        (["--max-actions", "many"], {}),
        (["--no-such-flag"], {}),
        (["--var", "=1"], {}),
        ([], {"TAPLOOP_MAX_SECONDS": "-1"}),
        (["-d", "no-such-phone"], {}),
    ],
    ids=str,
)
def test_a_run_that_fails_outside_its_flows_leaves_an_error_in_junit(tmp_path, adb, flags, env):
    junit, flow = write(tmp_path, GREEN, "junit.xml"), write(tmp_path, FLOW)
    done = command("test", flow, "-d", "practice", *flags, f"--junit={junit}", env=env)
    assert done.returncode in (2, 3) and len(errors(junit)) == 1


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_run_that_is_stopped_leaves_an_error_in_junit(tmp_path, stop):
    junit, asked = write(tmp_path, GREEN, "junit.xml"), threading.Event()
    flow = write(tmp_path, f"timeout: 0\nsteps:\n- do: {PARAPHRASE}")
    with JevServer(lambda _: asked.set() or Silence()) as jev:
        line = command_line("test", flow, "-d", "practice", "--junit", junit)
        with subprocess.Popen(line, env=os.environ | jev.env(), stdin=subprocess.DEVNULL) as process:
            reached = asked.wait(100)
            process.send_signal(stop)
    assert reached and errors(junit)


def test_junit_is_written_through_a_symlink_or_once_to_a_pipe_and_help_leaves_it_alone(tmp_path):
    flow, real = write(tmp_path, FLOW), write(tmp_path, GREEN, "real.xml")
    (link := tmp_path / "link.xml").symlink_to(real)
    command("test", "--junit", link, "--help")
    assert real.read_text() == GREEN
    real.chmod(0o640)
    assert command("test", flow, "-d", "practice", "--junit", link).returncode == 0
    assert link.is_symlink() and "Shopping" in real.read_text() and errors(real) == []
    assert real.stat().st_mode & 0o777 == 0o640
    assert runs.command("test", flow, "-d", "practice", "--junit", "/dev/stdout").stdout.count("<?xml") == 1


def test_junit_on_standard_output_joins_the_rest_where_that_is_sent_to_a_file(tmp_path):
    log, flow = write(tmp_path, "earlier\n", "log.txt"), write(tmp_path, FLOW)
    with log.open("a") as file:
        line = command_line("test", flow, "-d", "practice", "--junit", "/dev/stdout")
        assert subprocess.run(line, stdout=file, stdin=subprocess.DEVNULL).returncode == 0
    assert re.fullmatch(r'(?s)earlier\npassed: .*<testsuites[^>]* errors="0".*1 passed\n', log.read_text())


def test_a_report_replaces_only_a_report(run_dir, tmp_path):
    page = write(tmp_path, "<!doctype html><title>Shop</title>", "index.html")
    (tmp_path / "report.html").symlink_to(run_dir / "ledger.jsonl")
    before = contents(run_dir), contents(tmp_path)
    for out in run_dir / "ledger.jsonl", page, tmp_path:
        done = command("report", run_dir, "-o", out)
        assert (contents(run_dir), contents(tmp_path)) == before
        assert done.returncode == 2 and "is not a run report" in done.stderr
    assert write_report(run_dir) == write_report(run_dir)


def test_a_write_that_fails_half_way_leaves_the_old_file_whole(run_dir):
    resource = pytest.importorskip("resource")
    write_report(run_dir)
    before = contents(run_dir)
    done = runs.command(
        "report", run_dir, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert done.returncode == 2 and contents(run_dir) == before


@pytest.mark.parametrize("name", ["table.md", "table.json", "table.html"])
def test_a_table_replaces_only_a_table(tmp_path, name):
    folder = shutil.copytree(SUITE, tmp_path / "suite")
    write(out := tmp_path / "docs", "| Dish | Price |\n| --- | ---: |\n", name)
    before = contents(out)
    done = command("report", folder, "-o", out)
    assert (contents(out), done.returncode) == (before, 2)


@pytest.mark.parametrize("name", ["table.html", "results.lock", "results.jsonl"])
def test_a_suite_does_not_start_in_a_folder_where_it_would_replace_something(tmp_path, name):
    pytest.importorskip("miniwob")
    mine = write(tmp_path, "mine", name)
    done = command("bench", "miniwob", "--task", "click-test", "--seeds", "1", "-o", tmp_path)
    assert (mine.read_text(), done.returncode) == ("mine", 2) and not (tmp_path / "runs").exists()


def test_a_replay_replaces_only_a_replay(tmp_path):
    flow, other = write(tmp_path, FLOW), write(tmp_path, "format: 1\ncameras: [front]", "flow.replay.yaml")
    with pytest.raises(taploop.InputError, match="is not a replay file"):
        play(flow, phone := PracticePhone())
    assert (phone.reads, other.read_text()) == (0, "format: 1\ncameras: [front]")


def test_a_flow_whose_replay_would_be_too_large_passes_every_time_and_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr("taploop.flows.source.MAX_BYTES", 100)
    flow = write(tmp_path, "steps:\n- do: Tap Settings\n- do: Tap Display")
    outcomes = [play(flow) for _ in range(2)]
    assert all(each.ok and "No replay is written" in each.reason for each in outcomes)
    assert list(contents(tmp_path)) == ["flow.yaml"]
