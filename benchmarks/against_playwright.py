"""A frozen flow against a plain Playwright script of the same steps: python benchmarks/against_playwright.py

Each run is a new process, so Python's and the browser's start-up count. The two take turns. Give a flow and a
script to compare those instead of the example's. The script must start TAPLOOP_BROWSER with the flags in
BROWSER_FLAGS, which are taploop's own.
"""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import taploop
from taploop.devices.chromium import flags

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "web"
RUNS = 7
SCRIPT = f"""
import os
from playwright.sync_api import expect, sync_playwright

with sync_playwright() as playwright:
    path, flags = os.environ["TAPLOOP_BROWSER"], os.environ["BROWSER_FLAGS"].split()
    browser = playwright.chromium.launch(executable_path=path, args=flags)
    phone = dict(viewport=dict(width=412, height=915), device_scale_factor=2, is_mobile=True, has_touch=True)
    page = browser.new_page(**phone)
    page.goto("{(EXAMPLE / "library.html").as_uri()}")
    page.get_by_label("Name").fill("Ann")
    page.get_by_label("Card number").fill("007")
    expect(page.get_by_label("Card number")).to_have_value("007")
    page.get_by_role("button", name="Sign in").tap()
    expect(page.get_by_text("Welcome, Ann")).to_be_visible()
    page.get_by_role("listitem").filter(has_text="Moby-Dick").get_by_role("button").tap()
    expect(page.get_by_text("Moby-Dick is waiting for you")).to_be_visible()
    page.get_by_label("Weekly reminders").check()
    expect(page.get_by_label("Weekly reminders")).to_be_checked()
    browser.close()
"""


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    if "TAPLOOP_BROWSER" not in os.environ:
        sys.exit("Set TAPLOOP_BROWSER to the path of the browser that both are to use.")
    os.environ["BROWSER_FLAGS"] = " ".join(flags())
    compileall.compile_dir(Path(taploop.__file__).parent, quiet=1)  # As pip has done for Playwright.
    with tempfile.TemporaryDirectory() as folder:
        example = Path(shutil.copytree(EXAMPLE, Path(folder, "web")), "reserve.yaml")
        flow, *script = sys.argv[1:] or (example, "-c", SCRIPT)
        test = ("-m", "taploop", "test", flow, "--runs-dir", folder)
        seconds(*test), seconds(*script)  # The flow is recorded, and each saves any sign-in.
        pairs = [(seconds(*test, "--frozen"), seconds(*script)) for _ in range(RUNS)]
    ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"flow {ours:.2f} s, script {theirs:.2f} s, ratio {ours / theirs:.2f} (medians of {RUNS})")


if __name__ == "__main__":
    main()
