"""Times the MCP server's start and tools from a client, and sizes its screens.

python -m benchmarks.mcp_tools [FOLDER OF DUMPS]
"""

import json
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from taploop.mcp.replies import screen
from taploop.phone import _stamped
from taploop.practice.adb import PrivateAdb
from taploop.screen.parse import parse_xml
from taploop.screen.see import see
from tests.rig.mcp import serving

STEPS = ["Open the Settings app", "Tap Display", "Turn on dark theme"]
seconds = defaultdict(list)


@contextmanager
def timed(name):
    began = time.perf_counter()
    yield
    seconds[name].append(time.perf_counter() - began)


def use(adb, runs):
    with timed("importing the SDK alone"):
        subprocess.run([sys.executable, "-c", "import mcp.server"], check=True)
    began = time.perf_counter()
    with serving(adb, "--chooser", "local", "--runs-dir", runs) as agent:
        tools = agent.portal.call(agent.client.list_tools).tools
        seconds["start, up to the list of tools"].append(time.perf_counter() - began)
        with timed("first look"):
            agent.call("look", device="practice")
        with timed("first do, 3 actions"):
            assert agent.call("do", steps=STEPS).startswith("done")
        for tool, arguments in ("devices", {}), ("check", {"statement": "Dark theme is on"}), ("look", {}):
            with timed(tool):
                agent.call(tool, **arguments)
        with timed("screenshot"):
            assert not agent.start("screenshot").result().is_error
        with timed("act"):
            assert agent.tap("Dark theme").startswith("done")
    return len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]))


def sizes(folder):
    views = [_stamped(see(parse_xml(path.read_bytes())), "s10") for path in folder.rglob("*.xml")]
    apart = ["\n".join([view.text, *(f"{c.id} {c.label}" for c in view.candidates)]) for view in views]
    merged = [screen(view) for view in views]
    print(f"{len(views)} screens: median {median(map(len, merged)):.0f} characters, ", end="")
    print(f"in all {sum(map(len, merged)) / sum(map(len, apart)):.0%} of text and candidates listed apart")


if __name__ == "__main__":
    with PrivateAdb() as adb, TemporaryDirectory() as runs:
        listed = [use(adb, runs) for _ in range(5)]
    for name, taken in seconds.items():
        print(f"{name:32} {median(taken):.2f} s")
    print(f"The list of tools: {listed[0]} characters")
    if sys.argv[1:]:
        sizes(Path(sys.argv[1]))
