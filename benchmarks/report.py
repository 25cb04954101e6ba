"""CPU time and size of the report of a made-up run, in which every step has a screen of its own.

python benchmarks/report.py
"""

import tempfile
import time
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw

from taploop.ledger import events as e
from taploop.ledger.report import write_report
from taploop.ledger.store import Ledger

SIZE = (1080, 2400)
ROWS = [(0, 120 * row, 1080, 120 * row + 120) for row in range(20)]


def screenshot():
    image, data = Image.new("RGB", SIZE, "white"), BytesIO()
    for row in ROWS:
        ImageDraw.Draw(image).text((40, row[1] + 30), f"The row at {row[1]}", "black", font_size=48)
    image.save(data, "PNG")
    return data.getvalue()


def write_run(folder, steps, png):
    ledger = Ledger(folder)
    for step in range(1, steps + 1):
        controls = tuple(("button", f"Screen {step}, row {row[1]}", row) for row in ROWS)
        options = tuple((str(id), f"Tap {name}", 0.05) for id, (_, name, _) in enumerate(controls))
        ledger.write(e.Observed(step, "app", SIZE, "\n".join(name for _, name, _ in controls), controls))
        if png:
            ledger.attach(f"{step}.png", png)
            ledger.write(e.Captured(step, f"{step}.png"))
        ledger.write(e.Chose(step, "act", "0", options))
        ledger.write(e.Sending(step, e.Action("0", "tap", options[0][1], (540, 60)), step, step, 0.0))
        ledger.write(e.Sent(step, "sent", "", 0.01))


if __name__ == "__main__":
    for steps, png in ((10, b""), (10, screenshot()), (1000, b""), (1000, screenshot())):
        with tempfile.TemporaryDirectory() as folder:
            write_run(Path(folder), steps, png)
            began = time.process_time()
            size = write_report(Path(folder)).stat().st_size
            kind = "screenshots" if png else "wireframes"
            print(f"{steps:5} steps, {kind:11} {time.process_time() - began:5.2f} s {size / 1000:7,.0f} kB")
