"""Two runs with different secrets give the same images or none, and no byte written or sent has one."""

import base64
import json
import os
import re
import stat
import subprocess
import sys
import time
from io import BytesIO
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image

import taploop
from taploop.errors import ReadFailed
from taploop.ledger.report import write_report
from taploop.practice import INSTANT, PracticePhone, kit, system
from taploop.practice.widgets import Entry
from tests.rig.mcp import serving
from tests.rig.practice import tap
from tests.rig.runs import command, driven
from tests.rig.services import OpenRouter, click, delegate, finish, goal

SECRETS = ("Zq7-xv9K", "wJ4_Hk2pQz8!mB5yT3rW6")
TYPE = "Type ${CODE} into Password"
FORM = """<h1>Sign in</h1><style>input {field-sizing: content; min-width: 90px}</style>
<form id=form><p><label>User <input value=ann></label></p>
<p><label>Password <input id=p type=password></label></p>
<button type=button onclick="%s">Show password</button>
<button type=button onclick="document.body.innerHTML = '<h1>Profile</h1><label>City <input value=Oslo>'">
Continue</button></form>"""
REVEALS = {
    "in place": "p.type = 'text'",
    "by another field": "p.replaceWith(Object.assign(document.createElement('input'), {value: p.value}))",
}


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    monkeypatch.setattr(system.System, "now", lambda _: system.BOOT)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """These screens change at once, and revealing a secret is no change, since the field stays masked."""
    monkeypatch.setattr("taploop.agent.run.USUAL_ANSWER_SECONDS", 0.2)
    monkeypatch.setattr("taploop.agent.watch.TRANSITION", 0.1)


def sign_in(*, flagged=False, anonymous=False):
    """A phone on a form with Show password. Its keyboard suggests the text, whose last letter shows."""
    practice = PracticePhone(latency=INSTANT, size=(540, 1200))
    phone = practice.system

    class Password(Entry):
        revealed = False

        @property
        def shown(self):
            return (self.text if self.revealed else "•" * (len(self.text) - 1) + self.text[-1:]) or self.hint

    user, password = Entry("User", "ann"), Password("Password", password=True)

    def reveal():
        password.revealed, password.password = True, flagged

    def form():
        fields = [kit.text_field(user), kit.text_field(password)]
        for field in fields if anonymous else ():
            field.id, field.entry.hint = "", "" if password.text else field.entry.hint
        buttons = {
            "Show password": reveal,
            "Help": lambda: phone.ask("Need help?", "Call us.", {"OK": None}),
            "Continue": lambda: phone.open(
                lambda: kit.page("Profile", kit.text_field(Entry("City", "Oslo")))
            ),
        }
        return kit.page("Sign in", *fields, *(kit.button(*each, kit.BAR) for each in buttons.items()))

    def keyboard(plain=phone._keyboard):
        for window in (windows := plain()):
            strip = window.root.children[0].children[0]
            strip.children, strip.text = [], password.text
        return windows

    phone.launch("com.example.notes")
    phone.open(form)
    phone._keyboard, practice.password = keyboard, password
    return practice


def pixels(data):
    image = data if isinstance(data, Image.Image) else Image.open(BytesIO(data))
    return image.size, hash(image.convert("RGB").tobytes())


def picture(phone):
    try:
        return pixels(phone.screenshot())
    except ReadFailed as error:
        assert "could show a secret" in str(error)
        return None


def written():
    folders = (Path(os.environ[name]) for name in ("TAPLOOP_RUNS_DIR", "XDG_STATE_HOME"))
    return sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())


def stored_images(since=()):
    """Those of the run folders and of their reports."""
    files = [path for path in written() if path not in since]
    pages = b"".join(path.read_bytes() for path in files if path.suffix == ".html")
    inline = map(base64.b64decode, re.findall(rb"image/webp;base64,([\w+/=]+)", pages))
    return {
        pixels(each) for each in (*inline, *(p.read_bytes() for p in files if p.suffix in (".png", ".jpg")))
    }


def leaks(secret, *more):
    """Each four characters of the secret that were written or are in `more`."""
    texts = [path.read_bytes().decode() for path in written() if path.suffix not in (".png", ".jpg", ".lock")]
    everything = re.sub(r"base64,[\w+/=]+", "", "".join([*texts, *map(str, more)]))
    return [part for at in range(len(secret) - 3) if (part := secret[at : at + 4]) in everything]


def outlets(device, secret, monkeypatch):
    """Type and reveal the secret, then look again without being given it. Returns the images by outlet."""
    monkeypatch.setenv("CODE", secret)
    before = written()
    spot = goal("Tap the title", action="tap", target="the title")
    plans = [delegate(goal("Type into Password", "${CODE}")), delegate("Tap Show password"), delegate(spot)]
    jev = {"Type into Password": ["Type Password"]}
    grounder = [lambda request: click(request, 0.9, 0.05)]
    with driven(device, [*plans, finish(), finish()], jev, grounder, secret="CODE") as (phone, _, models):
        phone.run("Enter ${CODE} and show it")
        images = {
            "api": [picture(phone)],
            "grounder": [pixels(r.images[0]) for r in models.grounder.requests],
        }
    monkeypatch.delenv("CODE")
    with driven(device, [finish(), finish()]) as (phone, _, later):
        images["api"].append(picture(phone))
        result, view = phone.run("Look at the form"), phone.look()
    write_report(result.run_dir)
    assert "ann" in view.text or "User" not in view.text
    assert leaks(secret, view.screen, *(request.raw for request in (*models.traffic, *later.traffic))) == []
    asked = (*models.chat.requests, *later.chat.requests)
    return images | {
        "planner": [pixels(each) for r in asked for each in r.images],
        "stored": stored_images(before),
    }


@pytest.mark.parametrize("form", [{}, {"flagged": True}, {"anonymous": True}], ids=str)
def test_a_revealed_password_is_in_no_image_of_a_phone(monkeypatch, form):
    phones = [sign_in(**form) for _ in SECRETS]
    first, second = (outlets(*each, monkeypatch) for each in zip(phones, SECRETS, strict=True))
    assert [(phone.password.text, phone.password.revealed) for phone in phones] == [
        (s, True) for s in SECRETS
    ]
    assert first == second
    assert all(first["api"]) and first["grounder"] and len(first["planner"]) >= 5


@pytest.mark.parametrize("reveal", REVEALS.values(), ids=REVEALS)
def test_a_revealed_password_is_in_no_image_of_a_page(show, monkeypatch, reveal):
    images = []
    for secret in SECRETS:
        page = show(FORM % reveal).page
        images.append(outlets(page, secret, monkeypatch))
        assert page.get_by_label("Password").evaluate("el => [el.type, el.value]") == ["text", secret]
    assert images[0] == images[1]
    assert all(images[0]["api"]) and images[0]["grounder"] and len(images[0]["planner"]) >= 5


def test_later_processes_keep_a_secret_that_they_were_not_given(adb, tmp_path):
    (flow := tmp_path / "flow.yaml").write_text("steps:\n  - tap: Nothing\ntimeout: 0\n")
    (test := tmp_path / "test_fails.py").write_text(
        "def test_fails(phone):\n    assert not phone.do('Check that Sign in is shown').ok\n"
    )
    images = []
    for secret in SECRETS:
        before, serial = written(), adb.attach(sign_in())
        typed = command("do", "--secret", "CODE", TYPE, "Tap Show password", env={"CODE": secret})
        assert typed.returncode == 0, typed.stdout + typed.stderr
        with OpenRouter([finish(), finish()]) as models:
            said = [command(*each, env=models.env()) for each in (["look"], ["run", "Look"], ["test", flow])]
        said.append(subprocess.run([sys.executable, "-m", "pytest", test], cwd=tmp_path, capture_output=True))
        with serving(adb) as agent:
            said.append(agent.call("look"))
            shot = agent.start("screenshot").result().content[-1]
        assert "Show password" in said[0].stdout and "Show password" in said[-1]
        assert leaks(secret, typed, *said, *(request.raw for request in models.traffic)) == []
        assert any(path.stem == "failure" for path in written() if path not in before)
        planner = pixels(models.chat.requests[0].images[0])
        images.append((planner, pixels(base64.b64decode(shot.data)), stored_images(before)))
        adb.detach(serial)
    assert images[0] == images[1]


def revealed(device, monkeypatch, secret=SECRETS[0]):
    monkeypatch.setenv("CODE", secret)
    with taploop.connect(device, secret="CODE") as phone:
        phone.do(TYPE, "Tap Show password")
    return taploop.connect(device)


def test_a_dialog_over_the_field_withholds_the_image_and_the_next_page_does_not(monkeypatch):
    with revealed(practice := sign_in(), monkeypatch) as phone:
        tap(practice, "Help")
        assert picture(phone) is None
        tap(practice, "OK", "Continue")
        assert picture(phone) == pixels(practice.capture("JPEG"))
        assert phone.check("City is Oslo")
        practice.system.back()
        assert picture(phone) not in (None, pixels(practice.capture("JPEG")))
        assert leaks(SECRETS[0], phone.look().screen) == []


def test_other_apps_and_other_phones_are_seen_whole(monkeypatch):
    with revealed(practice := sign_in(), monkeypatch) as phone:
        practice.system.launch("com.android.settings")
        assert picture(phone) == pixels(practice.capture("JPEG"))
    with taploop.connect(other := sign_in()) as phone:
        assert picture(phone) == pixels(other.capture("JPEG"))


def notes():
    [path] = Path(os.environ["XDG_STATE_HOME"]).rglob("*.json")
    return path


@pytest.mark.parametrize("text", ["", "plain words"])
def test_a_field_is_forgotten_once_it_is_emptied_or_typed_over(monkeypatch, text):
    with revealed(practice := sign_in(), monkeypatch) as phone:
        assert [stat.S_IMODE(path.stat().st_mode) for path in (notes(), notes().parent)] == [0o600, 0o700]
        assert phone.do({"type": text, "into": "Password"}).ok
        assert picture(phone) == pixels(practice.capture("JPEG"))
    assert json.loads(notes().read_text()) == [[], []]


def test_a_hint_in_the_stock_dump_is_not_taken_for_the_secret(monkeypatch):
    monkeypatch.setenv("CODE", SECRETS[0])
    (practice := PracticePhone(latency=INSTANT)).fail("server_cannot_start", times=None)
    with taploop.connect(practice, secret="CODE") as phone:
        assert phone.do("Tap Notes", "Tap New note", "Type ${CODE} into Title").ok
    with taploop.connect(practice) as phone:
        assert leaks(SECRETS[0], phone.look().screen) == []
        assert phone.do(
            "Tap Navigate up", "Tap New note", "Type Milk into Title", "Check that Title is Milk"
        ).ok
    assert json.loads(notes().read_text())[0] == []


def test_what_is_noted_does_not_depend_on_the_secret(monkeypatch):
    noted = []
    for secret in SECRETS:
        revealed(sign_in(), monkeypatch, secret).close()
        noted.append(re.sub(r'"\w{32}", [\d.]+', "the process and the time", notes().read_text()))
        notes().unlink()
    assert noted[0] == noted[1]


def test_a_secret_is_not_typed_if_that_cannot_be_noted(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    monkeypatch.setenv("CODE", SECRETS[0])
    with taploop.connect(practice := sign_in(), secret="CODE") as phone:
        assert "XDG_STATE_HOME" in phone.do(TYPE).reason
    assert practice.password.text == ""


def test_a_plain_field_hides_its_app_for_a_day_and_its_text_until_it_is_emptied(monkeypatch):
    monkeypatch.setenv("CODE", SECRETS[0])
    with taploop.connect(practice := sign_in(), secret="CODE") as phone:
        assert phone.do("Type ${CODE} into User").ok
    with taploop.connect(practice) as phone:
        assert picture(phone) is None
        monkeypatch.setattr(time, "time", lambda now=time.time: now() + 25 * 3600)
        assert picture(phone) not in (None, pixels(practice.capture("JPEG")))
        assert leaks(SECRETS[0], phone.look().screen) == []


def test_a_field_that_moves_between_the_read_and_the_picture_stays_covered(show, monkeypatch):
    images = []
    for secret in SECRETS:
        with revealed(page := show(FORM % REVEALS["in place"]).page, monkeypatch, secret) as phone:

            def moved_first(page=page, take=page.screenshot, **options):
                page.evaluate("form.style.marginTop = '300px'")
                return take(**options)

            monkeypatch.setattr(page, "screenshot", moved_first)
            images.append(picture(phone))
    assert images[0] == images[1] is not None


@pytest.mark.parametrize(
    "change",
    [
        "form.inert = true",
        "p.style.pointerEvents = 'none'",
        "document.body.insertAdjacentHTML('beforeend', '<div style=\"position:fixed;inset:0\">Wait</div>')",
        "document.body.insertAdjacentHTML('beforeend', '<dialog id=d>Hello</dialog>'); d.showModal()",
    ],
)
def test_a_field_that_shows_but_is_out_of_reach_is_in_no_image(show, monkeypatch, change):
    images = []
    for secret in SECRETS:
        with revealed(page := show(FORM % REVEALS["in place"]).page, monkeypatch, secret) as phone:
            page.evaluate(change)
            images.append(picture(phone))
    assert images[0] == images[1]


@pytest.mark.parametrize("change", ["p.id = ''", "p.ariaLabel = 'Yours'"], ids=["same label", "same id"])
def test_a_revealed_field_that_can_no_longer_be_edited_stays_hidden(show, monkeypatch, change):
    images, reveal = [], f"p.type = 'text'; p.readOnly = true; {change}"
    for secret in SECRETS:
        with revealed(show(FORM % reveal).page, monkeypatch, secret) as phone:
            assert phone.check("User is ann")
            assert leaks(secret, phone.look().screen) == []
            images.append(picture(phone))
    assert images[0] == images[1] is not None


@pytest.mark.parametrize("field", ["", "p.hidden = true"], ids=["beside its field", "in its field's place"])
def test_a_password_that_a_page_reveals_as_plain_text_stays_hidden(show, monkeypatch, field):
    images = []
    reveal = f"p.insertAdjacentHTML('afterend', '<p id=t></p>'); t.textContent = p.value; {field}"
    for secret in SECRETS:
        with revealed(show(FORM % reveal).page, monkeypatch, secret) as phone:
            assert leaks(secret, phone.look().screen) == []
            images.append(picture(phone))
    assert images[0] == images[1]


def test_a_field_in_another_sites_frame_is_covered(show, site, monkeypatch):
    site.add((FORM % REVEALS["in place"]).replace("field-sizing: content;", ""), "/form")
    images = []
    for secret in SECRETS:
        monkeypatch.setenv("CODE", secret)
        page = show(f'<p>Shop</p><iframe width=380 height=400 src="{site.other_origin}/form"></iframe>').page
        with taploop.connect(page, secret=f"CODE@{site.other_origin}") as phone:
            assert phone.do(TYPE, "Tap Show password").actions[1:]
        with taploop.connect(page) as phone:
            images.append(picture(phone))
    assert images[0] == images[1] is not None


def test_boxes_that_took_part_of_a_code_are_hidden(show, monkeypatch):
    monkeypatch.setenv("CODE", "739154")
    spread = "if (a.value.length > 5) [a.value, b.value, c.value] = a.value"
    boxes = (f'<input id={each} aria-label="Digit {each}" style="width: 1em; height: 2em">' for each in "abc")
    page = show(f'<h1>Code</h1><p oninput="{spread}">{"".join(boxes)}</p>').page
    with taploop.connect(page, secret="CODE") as phone, taploop.connect(page) as later:
        phone.do({"type": "${CODE}", "into": "Digit a"})
        assert page.input_value("#c") == "9"
        assert [[box.password for box in each.look().inputs()] for each in (phone, later)] == [[True] * 3] * 2


def test_the_page_after_the_form_is_seen_whole(show, monkeypatch):
    with revealed((device := show(FORM % REVEALS["in place"])).page, monkeypatch) as phone:
        assert phone.do("Tap Continue", "Check that City is Oslo").ok
        assert picture(phone) == pixels(device.screenshot().data)


@pytest.mark.parametrize("cuts", [(0, 9, 21), (0, 2, 3, 15, 20, 21)])
@pytest.mark.parametrize("on", ["page", "phone"])
def test_a_divided_secret_is_in_no_ledger_and_no_image(request, monkeypatch, on, cuts):
    monkeypatch.setenv("CODE", secret := SECRETS[1])
    parts = [secret[start:end] for start, end in pairwise(cuts)]
    if on == "page":
        device = request.getfixturevalue("show")("<h1>Key</h1>" + "".join(f"<p>{part}</p>" for part in parts))
    else:
        device = PracticePhone(latency=INSTANT)
        device.system.open(lambda: kit.page("Key", *(kit.text(part, kit.BAR) for part in parts)))
    with driven(device, [finish(), finish()], secret="CODE") as (phone, _, models):
        phone.run("Look at the key")
    assert leaks(secret, *(each.raw for each in models.traffic)) == []
    assert "${CODE}" in models.chat.requests[0].screen and stored_images() == set()
