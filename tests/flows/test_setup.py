"""Set-up steps: who may ask for one, their mistakes, and those of a page."""

import json
import stat
import threading
from contextlib import closing

import pytest
from filelock import FileLock

import taploop
from taploop.devices.browser import borrow, new_page
from taploop.devices.setup import SETUPS
from taploop.errors import InputError
from taploop.flows import LazyModels, Suite, load_flow, load_flows
from taploop.language.schema import VERBS, StepSpelling
from taploop.ledger.folders import default_runs_dir
from taploop.practice import INSTANT, PracticePhone
from taploop.settings import Settings
from taploop.wiring import Models
from tests.flows.rig import write

SECRET = "correct-horse-9"
APP, URL = "app: Notes", "url: http://127.0.0.1:9"


@pytest.fixture
def page(browser):
    page = new_page(browser, desktop=True)
    yield page
    page.context.close()


def on(page, address, **settings):
    page.goto(address)
    return taploop.connect(page, **settings)


def play(path, device, **variables):
    with closing(Models(Settings.load())) as models:
        flow = load_flow(path, variables)
        return Suite([flow], LazyModels(models), frozen=True).play(flow, device)


def test_neither_the_typed_spelling_nor_words_ask_for_a_set_up_step(monkeypatch):
    assert not {*SETUPS, "sign_in"} & {*VERBS, *StepSpelling.model_fields}
    with taploop.connect(PracticePhone(latency=INSTANT), max_actions=2) as phone:
        monkeypatch.setattr(phone.device, "set_up", lambda setup: pytest.fail(f"{setup} was sent"))
        for kind in SETUPS:
            with pytest.raises(InputError, match="not a key"):
                phone.do({kind: "com.example.notes"})
        for words in (
            "clear: com.example.notes",
            "Install app.apk",
            "open: notes://new",
            "Rotate to landscape",
        ):
            assert "setup" not in [sent.action.kind for sent in phone.do(words).actions]


@pytest.mark.parametrize(
    ("heading", "step", "message"),
    [
        (URL, "install: flow.yaml", "`install` is not for a web page"),
        (URL, "clear: Notes", "with an app is not for a web page"),
        (APP, "reload: true", "`reload` is not for a phone"),
        (APP, "{upload: flow.yaml, into: Photo}", "is not for a phone"),
        (APP, "open: Settings", "for an app, use `launch`"),
        (APP, "install: missing.apk", "cannot read .*missing.apk"),
        (APP, "{push: flow.yaml, to: Download}", "needs `to`"),
        (APP, "rotate: left", "landscape or portrait"),
        (APP, "grant: []", "must be one text"),
        (APP, "clear: ${EMPTY}", "is empty"),
        (APP, "stop: [Notes, Clock]", "takes one value"),
        (APP, "launch: {args: x}", "takes one value, app, arguments"),
        (APP, 'launch: {arguments: {a: "x\\ny"}}', "one short line"),
        (APP, "launch: {arguments: {token: '${KEY}'}}", "secret"),
        (APP, f"open: notes://in?key={SECRET}", "secret"),
        (URL, "open: http://ann:pw@example.com/", "secret"),
        (URL, "upload: flow.yaml", "needs `into`"),
        (URL, "reload: false", "takes nothing"),
    ],
)
def test_a_mistake_names_its_line_before_a_device_is_touched(tmp_path, monkeypatch, heading, step, message):
    monkeypatch.setenv("KEY", SECRET)
    with pytest.raises(InputError, match=rf"flow.yaml:5: .*{message}") as error:
        load_flow(write(tmp_path, f"{heading}\nsecrets: KEY\nvars: {{EMPTY: ''}}\nsteps:\n- {step}"))
    assert SECRET not in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{APP}\ndesktop: true", "an `app` or a `desktop`"),
        (f"{URL}\nsign_in: flow.yaml", "no `sign_in`"),
        (f"{URL}\nsign_in: acts.yaml", "must end with a check"),
        (f"{URL}\nsign_in: missing.yaml", "Cannot read"),
    ],
)
def test_a_mistake_in_a_flows_key_names_its_line(tmp_path, text, message):
    write(tmp_path, "steps: [tap: Go]", "acts.yaml")
    with pytest.raises(InputError, match=rf"flow.yaml:2: .*{message}"):
        load_flow(write(tmp_path, f"{text}\nsteps: [see: Hello]"))


def test_only_an_address_takes_a_value_from_the_screen(tmp_path):
    text = f"{APP}\nsteps:\n- {{read: Order, as: N}}\n- open: notes://orders/${{N}}\n"
    assert load_flow(write(tmp_path, text))
    for step in "clear: ${N}", "open: ${N}":
        with pytest.raises(InputError, match=r"flow.yaml:5: .*(from the screen|takes a link)"):
            load_flow(write(tmp_path, f"{text}- {step}"))


def test_python_refuses_wrong_input_before_a_run_begins():
    with taploop.connect(android := PracticePhone(latency=INSTANT)) as phone:
        for wrong in phone.clear, phone.reload, lambda: phone.sign_in("ann", phone.stop, phone.stop):
            with pytest.raises(InputError, match=r"needs an app|not for a phone"):
                wrong()
        assert phone.last is None and android.notes


def test_a_page_is_opened_reloaded_permitted_rotated_and_cleared(page, site):
    counts = "Hi<script>for (const s of [localStorage, sessionStorage]) s.n = +(s.n ?? 0) + 1</script>"
    stays = "<button onclick='onbeforeunload = (e) => e.preventDefault()'>Edit</button>"
    site.add(stays + counts, "/app/b")
    with on(page, site.add(counts, "/app/a")) as phone:
        assert phone.open("b?x=1") and page.url == f"{site.origin}/app/b?x=1"
        page.click("button")
        assert phone.reload() and page.evaluate("document.cookie = 'c=1', localStorage.n") == "3"
        assert phone.clear() and page.url == f"{site.origin}/app/a"
        assert page.evaluate("[localStorage.n, sessionStorage.n, document.cookie]") == ["1", "1", ""]
        assert phone.grant("location", "camera") and phone.deny("camera")
        state = "async (name) => (await navigator.permissions.query({ name })).state"
        assert [page.evaluate(state, name) for name in ("geolocation", "camera")] == ["granted", "denied"]
        assert "no permission called camra" in phone.grant("camra").reason
        assert phone.rotate("portrait") and page.evaluate("innerWidth") == 800
        for address in "javascript:alert(1)", "file:///", "http://[":
            assert phone.open(address).status == "blocked"
        assert "answered 404" in phone.open("/missing").reason
        site.close()
        assert "ERR_CONNECTION_REFUSED" in phone.reload().reason
    assert page.viewport_size["width"] == 1280


def test_uploads_and_downloads(page, site, tmp_path):
    html = """
        <label>Photo <input type=file></label>
        <label for=b>Attach</label><input id=b type=file multiple hidden>
        <button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange: got})
        .click()">
        Import</button> <a download=report-1.csv href="data:text/csv,total 12">Export</a> <p id=out></p>
        <script>onchange = got = async (e) => {
          for (const file of e.target.files) out.append(`${file.name} ${await file.text()}. `) }</script>
    """
    write(tmp_path, "one", "a.txt"), write(tmp_path, "two", "b.txt")
    flow = """
        steps:
          - {upload: a.txt, into: Photo}
          - {upload: [b.txt, a.txt], into: Attach}
          - tap: Export
          - {download: report-*.csv, contains: total 12, to: out/kept.csv}
          - {upload: out/kept.csv, into: Import}
          - see: a.txt one. b.txt two. a.txt one. kept.csv total 12.
    """
    with on(page, site.add(html)) as phone:
        outcome = play(write(tmp_path, flow), phone.device)
        assert outcome.ok, outcome.reason
        assert "are: none" in phone.download(timeout=0).reason  # The one before answers no second step.
        assert "single file" in phone.upload(tmp_path / "a.txt", tmp_path / "b.txt", into="Photo").reason
        assert not phone.upload(tmp_path / "a.txt", into="Phot", timeout=0).actions
        page.click("a")
        assert "does not contain" in phone.download(contains="total 13").reason
        page.click("a")
        assert not phone.download(to=tmp_path / "a.txt") and (tmp_path / "a.txt").read_text() == "one"


def test_a_sign_in_is_saved_privately_reused_and_made_afresh(page, site, tmp_path, monkeypatch):
    def accept(token):
        form = f"""<input aria-label=Password type=password>
            <button onclick="localStorage.token = '{token}'; location = '/home'">Sign in</button>"""
        site.add(form, "/login")
        site.add(
            f"<p id=p></p><script>p.append(localStorage.token == '{token}' ? 'Hello' : 'No')</script>",
            "/home",
        )

    def signs_in():
        page.goto(f"{site.origin}/home")
        with closing(borrow(page)) as device:
            outcome = play(tmp_path / "flow.yaml", device)
        assert outcome.ok, outcome.reason
        page.evaluate("localStorage.clear()")
        count, visits[:] = sum(url.endswith("/login") for url in visits), []
        return count

    monkeypatch.setenv("PASSWORD", SECRET)
    monkeypatch.setenv("TAPLOOP_RUNS_DIR", str(tmp_path / "runs"))
    steps = "[open: /login, {type: '${PASSWORD}', into: Password}, tap: Sign in, {see: Hello, timeout: 0.3}]"
    write(tmp_path, f"secrets: PASSWORD\nsteps: {steps}", "sign-in.yaml")
    write(tmp_path, "sign_in: sign-in.yaml\nsteps: [see: Hello]")
    assert [flow.name for flow in load_flows([tmp_path])] == ["flow"]
    visits = []
    page.on("request", lambda request: visits.append(request.url))
    accept("token-one")
    assert [signs_in(), signs_in()] == [1, 0]
    accept("token-two")
    assert signs_in() == 1
    [saved] = [file for file in default_runs_dir().with_name("sign-ins").iterdir() if not file.suffix]
    assert "token-two" in json.dumps(json.loads(saved.read_text()))
    assert [stat.S_IMODE(path.stat().st_mode) for path in (saved, saved.parent)] == [0o600, 0o700]
    written = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert not [word for word in ("token-", SECRET, saved.name) if word.encode() in written]
    monkeypatch.setenv("PASSWORD", "another-user-7")
    assert signs_in() == 1


def test_flows_side_by_side_sign_in_once_and_a_later_one_loads_one_page(browser, site, tmp_path, monkeypatch):
    def together(lock):
        both.wait(60)
        return enter(lock)

    site.add("<button onclick=\"document.cookie = 'in=1'; location = '/home'\">Sign in</button>", "/login")
    url = site.add("<p id=p></p><script>p.append(document.cookie ? 'Hello' : 'No')</script>", "/home")
    write(tmp_path, "steps: [open: /login, tap: Sign in, see: Hello]", "sign-in.yaml")
    path = write(tmp_path, f"url: {url}\nsign_in: sign-in.yaml\nsteps: [see: Hello]")
    both, enter = threading.Barrier(2), FileLock.__enter__
    with monkeypatch.context() as patch:
        patch.setattr(FileLock, "__enter__", together)
        outcomes = Suite([load_flow(path)], LazyModels(Models(Settings.load()))).run([url, url], on_each=True)
    assert [outcome.reason for outcome in outcomes] == ["", ""] and site.visits.count("/login") == 1
    site.visits.clear()
    assert play(path, None).ok and [each for each in site.visits if each != "/favicon.ico"] == ["/home"]
    site.close()
    assert (down := play(path, None)).status == "error" and f"Cannot open {url} (" in down.reason


def test_the_desktop_key_gives_a_desktop_window(tmp_path, monkeypatch):
    def refuse(url, settings, load):
        raise InputError(f"desktop is {settings.desktop}")

    monkeypatch.setattr("taploop.flows.suite.open_device", refuse)
    assert play(write(tmp_path, f"{URL}\ndesktop: true\nsteps: [see: Hi]"), None).reason == "desktop is True"
