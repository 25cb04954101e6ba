"""The pytest plugin, in a pytest of its own."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from taploop.practice import PracticePhone
from tests.flows.rig import write


def pytest_run(folder, tests, *arguments):
    write(folder, tests, "test_app.py")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "no:cacheprovider",
        "-p",
        "no:hypothesispytest",
        *arguments,
    ]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=150)


def test_an_unrelated_run_imports_next_to_nothing(tmp_path):
    tests = """
        import sys

        def test_it():
            ours = {name for name in sys.modules if name.startswith("taploop")}
            assert ours == {"taploop", "taploop.errors", "taploop.pytest_plugin"}
    """
    assert "1 passed" in pytest_run(tmp_path, tests).stdout


def test_a_failure_brings_its_report_and_its_screen(tmp_path):
    write(tmp_path, "app: Notes\ntimeout: 0\nsteps:\n- see: ${NOTE}")
    write(tmp_path, "<p>Hello", "page.html")
    write(tmp_path, "url: page.html\nsteps: [see: Hello]", "page.yaml")
    tests = """
        import pytest

        @pytest.mark.taploop(device="no-such-phone")
        def test_a_flow_with_a_url_needs_no_phone(run_flow):
            run_flow("page.yaml")

        def test_flow_passes(phone, run_flow):
            run_flow("flow.yaml", NOTE="Shopping")
            assert phone.check("Shopping is shown")

        def test_starts_afresh_and_fails(phone):
            assert phone.check('"Shopping" is shown')

        def test_a_step_fails(phone):
            assert phone.do({"tap": "Teleport"})

        def test_flow_fails(run_flow):
            run_flow("flow.yaml", NOTE="Missing")

        @pytest.mark.taploop(max_actions=7)
        def test_marker(phone):
            assert (phone.settings.max_actions, phone.settings.allow) == (7, ("send",))
    """
    flags = "--taploop-device=practice", "--taploop-allow=send", "--junitxml=out.xml", "--strict-markers"
    output = pytest_run(tmp_path, tests, *flags).stdout
    assert "3 failed, 3 passed" in output and "flow.yaml:4: step 1" in output
    kept = list(ElementTree.parse(tmp_path / "out.xml").iter("property"))
    assert [item.get("name") for item in kept] == ["taploop_report", "taploop_screenshot"] * 3
    assert all(Path(item.get("value")).is_file() and item.get("value") in output for item in kept)


def test_each_worker_has_a_phone_of_its_own(tmp_path, adb):
    serials = [adb.attach(PracticePhone()) for _ in range(2)]
    tests = """
        from pathlib import Path

        def test_it(phone, worker_id):
            Path(f"{worker_id}.txt").write_text(phone.device.name)
    """
    flags = [f"--taploop-device={serial}" for serial in serials]
    assert "2 passed" in pytest_run(tmp_path, tests, *flags, "-n", "auto", "--dist=each").stdout
    assert [path.read_text() for path in sorted(tmp_path.glob("gw*.txt"))] == serials
    output = pytest_run(tmp_path, tests, flags[0], "-n", "2", "--dist=each").stdout
    assert "1 passed, 1 error" in output and "use -n 1" in output
