"""The exact requests. After a deliberate change, rewrite them with UPDATE_SNAPSHOTS=1 and read the diff."""

import json
import os
import re
from pathlib import Path

import pytest
import yaml

from taploop.core.actions import ActionRecord
from taploop.models.baselines import PaperChooser, PaperPlanner, SeeActPlanner, StepwisePlanner
from taploop.models.chat_chooser import ChatChooser
from taploop.models.grounder import ChatGrounder
from taploop.models.jev import JevChooser
from taploop.models.planner import ChatPlanner
from taploop.screen.change import Change
from tests.models.values import Tab, briefing, question, screenshot, view
from tests.rig.services import ChatServer, JevServer, Judge, finish

SHOT = screenshot((1080, 2400))
TOLD = briefing(
    screenshot=SHOT,
    history="Goal 1: Open Settings [done]",
    apps=("Clock", "Settings"),
    secrets=("PIN", "USER"),
    can_ground=True,
    answer_format="One word.",
)
ASKED = question(
    expect="Brightness", steps=(ActionRecord(view("Settings").candidates[0], effect=Change(app="Settings")),)
)


def planning(planner, flavour="openrouter"):
    server = ChatServer([finish()], flavour=flavour)
    return server, lambda: list(planner(server.endpoint()).plan(TOLD, Tab()))


def locating(model):
    server = ChatServer(["(1, 1)"])
    return server, lambda: ChatGrounder(server.endpoint(model)).locate("the gear icon", SHOT, Tab())


def choosing(chooser, server):
    return server, lambda: chooser(server.endpoint()).choose(ASKED, Tab(), question("Tap Wi-Fi"))


def checking(chooser, server):
    return server, lambda: chooser(server.endpoint()).check("Wi-Fi is on", view(), Tab())


CASES = {
    "planner": planning(ChatPlanner),
    "planner-elsewhere": planning(ChatPlanner, "direct"),
    "planner-paper": planning(PaperPlanner),
    "stepwise": planning(StepwisePlanner),
    "seeact-v": planning(SeeActPlanner),
    "jev": choosing(JevChooser, JevServer(lambda _: "Display")),
    "jev-paper": choosing(PaperChooser, JevServer(["DONE"])),
    "jev-check": checking(JevChooser, JevServer(lambda _: Judge(1))),
    "chat-chooser": choosing(ChatChooser, ChatServer(["DONE"])),
    "chat-check": checking(ChatChooser, ChatServer(["true"])),
    "ui-tars": locating(""),
    "qwen3-vl": locating("qwen/qwen3-vl-8b-instruct"),
    "uground": locating("osunlp/UGround-V1-7B"),
}


class Readable(yaml.SafeDumper):
    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


@pytest.mark.parametrize("name", CASES)
def test_the_request_is_the_one_on_record(name):
    server, call = CASES[name]
    with server:
        call()
    request = server.requests[0]
    sizes = (f"{image.format} {image.width}x{image.height}" for image in getattr(request, "images", ()))
    body = json.loads(re.sub(r'data:image/jpeg;base64,[^"]+', lambda _: next(sizes), request.raw.decode()))
    if "session_id" in body:
        body["session_id"] = "random"
    file = Path(__file__).parent / "snapshots" / f"{name}.yaml"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(yaml.dump(body, Dumper=Readable, sort_keys=False, width=1000), encoding="utf-8")
    assert json.dumps(body, indent=1) == json.dumps(
        yaml.safe_load(file.read_text(encoding="utf-8")), indent=1
    )
