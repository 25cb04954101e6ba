"""Set-up steps, through a real adb server."""

import pytest
import yaml
from jsonschema import validate

import taploop
from taploop.flows.kinds import json_schema
from taploop.ledger.events import Sending, Sent
from taploop.ledger.store import read_ledger
from taploop.practice.shell import Shell
from tests.flows.rig import play, write
from tests.rig import packages
from tests.rig.android import NOTES, SETTINGS
from tests.rig.packages import APK, Android, P

HOSTILE = 'a b\'; reboot; "$(id)" `id` | \\ * é &'


@pytest.fixture
def attach(connect, monkeypatch):
    monkeypatch.setattr(Shell, "_execute", packages.execute)
    made = []

    def attach(*sdk, settings=None, **options):
        made.append(android := Android(*sdk, **options))
        return taploop.connect(connect(android), **settings or {}), android

    yield attach
    assert [(each.injections, each.unknown_commands) for each in made] == [([], [])] * len(made)


def test_a_flow_installs_prepares_launches_and_cleans_up(attach, tmp_path):
    phone, android = attach(installed=False)
    (tmp_path / "app.apk").write_bytes(APK)
    flow = """
        app: com.example.notes
        vars: {N: 7}
        before:
          - install: app.apk
          - grant: [camera, location]
          - {push: app.apk, to: /sdcard/Download/}
        steps:
          - launch: {arguments: {demo: true, level: 3, big: 4000000000, ratio: 0.5, pin: "12", n: "${N}"}}
          - rotate: landscape
          - open: notes://new?a=1&b=2
          - see: Notes
        after:
          - deny: android.permission.CAMERA
          - clear: true
    """
    validate(yaml.safe_load(flow), json_schema())
    outcome = play(write(tmp_path, flow), phone.device, frozen=True)
    assert outcome.ok, outcome.reason
    launch, link = android.commands["start"]
    extras = "--ez demo true --ei level 3 --el big 4000000000 --ef ratio 0.5 --es pin 12 --es n 7"
    assert (" ".join(launch[-18:]), link[-3:]) == (extras, ["notes://new?a=1&b=2", "-p", NOTES])
    assert android.granted == {f"{P}ACCESS_FINE_LOCATION", f"{P}ACCESS_COARSE_LOCATION"}
    assert android.files["/sdcard/Download/app.apk"] == APK
    assert (android.notes, android.system.rotation) == ([], 0)
    assert not [path for path in android.files if path.endswith("taploop.apk")]
    events = [event for _, event in read_ledger(outcome.result.run_dir) if isinstance(event, Sending | Sent)]
    assert [getattr(event, "status", "intent") for event in events] == ["intent", "verified"] * 8


@pytest.mark.parametrize("sdk", [24, 28, 31, 34])
def test_a_step_is_done_only_on_the_tools_own_evidence(attach, tmp_path, sdk):
    phone, android = attach(sdk, settings={"app": ["Notes"]})
    (apk := tmp_path / "app.apk").write_bytes(APK)
    assert phone.install(apk) and phone.grant("storage", "notifications") and phone.open("notes://1")
    newer = {f"{P}READ_MEDIA_IMAGES", f"{P}POST_NOTIFICATIONS"} if sdk >= 33 else set()
    assert android.granted == {f"{P}READ_EXTERNAL_STORAGE", *newer}
    assert phone.deny("notifications").ok == (sdk >= 33)
    assert "INSTALL_PARSE_FAILED_NOT_APK" in phone.install(__file__).reason
    assert "unable to resolve" in phone.open("other://Status: ok").reason
    assert "not a changeable permission" in phone.deny(f"{P}INTERNET").reason
    assert "asks for no microphone" in phone.grant("camera", "microphone").reason
    assert "outside the apps" in phone.clear("Contacts").reason
    steps = phone.clear, phone.stop, lambda: phone.grant("camera"), phone.launch
    android.ignores = {"clear", "force-stop", "grant", "start"}
    assert [step().status for step in steps] == ["blocked"] * 4
    android.refuses = android.ignores
    assert ["SecurityException" in step().reason for step in steps] == [True] * 4
    android.refuses = android.ignores = ()
    assert phone.stop() and NOTES not in android.system.tasks


def test_no_argument_breaks_out_of_the_shell(attach, tmp_path):
    phone, android = attach()
    (file := tmp_path / "it's $HOME").write_text("x")
    assert phone.launch("Notes", arguments={HOSTILE: HOSTILE}) and phone.open(f"notes://{HOSTILE}")
    assert [words[-1] for words in android.commands["start"]] == [HOSTILE, f"notes://{HOSTILE}"]
    assert phone.push(file, to=f"/sdcard/{HOSTILE}/") and android.files[f"/sdcard/{HOSTILE}/{file.name}"]
    assert "takes a path" in phone.push(file, to=f"@{NOTES}/").reason
    assert not phone.grant(HOSTILE, app=NOTES)
    for app in f"{NOTES}; reboot", "--all.x", "com.example.absent":
        assert "is not installed" in phone.clear(app).reason
    assert "clear" not in android.commands


def test_a_step_whose_reply_is_lost_is_not_sent_again(attach):
    phone, android = attach()
    android.fail("reply_lost")
    result = phone.launch("Notes")
    assert (result.status, result.actions[0].outcome.status) == ("unverified", "unknown")
    assert len(android.commands["start"]) == 1


def test_a_tablet_turns_the_other_way_and_is_put_back(attach, monkeypatch):
    phone, android = attach(size=(1600, 1000))
    android.secure_settings["accelerometer_rotation"] = "1"
    assert phone.rotate("landscape") and android.system.rotation == 0
    assert phone.rotate("portrait") and android.system.rotation == 1
    android.ignores = {"put"}  # As an app that is locked to one orientation does.
    monkeypatch.setattr("taploop.devices.mobile.ROTATION_SECONDS", 0)
    assert "did not turn" in phone.rotate("landscape").reason
    android.ignores = ()
    phone.close()
    assert [android.secure_settings[f"{name}_rotation"] for name in ("accelerometer", "user")] == [
        "1",
        "null",
    ]


def test_after_a_launch_a_secret_belongs_to_the_flows_app(tmp_path, monkeypatch):
    monkeypatch.setenv("CODE", "hunter2-long")
    android = Android()
    android.shell(f"am start -n {android.system.component(SETTINGS)}")
    flow = "{app: Notes, secrets: CODE, steps: [launch: true, Tap New note, {type: '${CODE}', into: Title}]}"
    outcome = play(write(tmp_path, flow), android)
    assert outcome.ok, outcome.reason
