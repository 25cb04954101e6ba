"""What arrives over MCP is a model's: it approves nothing, and chooses no place for a secret."""

import os
from pathlib import Path

import pytest
from mcp import types
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from taploop.practice import PracticePhone
from tests.rig.forked import command
from tests.rig.mcp import ERAS, Person, endings, on_the_wire, serving
from tests.rig.runs import touched

DELETE = ["Open the Notes app", "Long press Shopping", "Tap Delete"]
YES = {"approval": types.ElicitResult(action="accept", content={"approve": True})}


@pytest.fixture
def phone(adb):
    adb.attach(phone := PracticePhone())
    return phone


def kept(phone):
    return any(note.title == "Shopping" for note in phone.notes)


def test_neither_words_nor_arguments_approve(adb, phone):
    with serving(adb) as agent:
        said = agent.call("do", steps=DELETE)
        assert said.startswith("needs_approval:") and "--allow delete" in said and "cannot ask" in said
        assert agent.tap('button "Delete"').startswith("needs_approval:")
        for argument in "allow", "approve":
            assert "not permitted" in agent.error("do", steps=["Tap Delete"], **{argument: "delete"})
        assert agent.round("do", {"steps": ["Tap Delete"]}, input_responses=YES).is_error
    assert kept(phone)


def test_allow_at_start_approves_its_kind_alone(adb, phone):
    with serving(adb, "--allow", "delete") as agent:
        assert agent.call("do", steps=DELETE).startswith("done:")
        assert agent.tap("Upgrade", "Buy Pro").startswith("needs_approval:")
    assert not kept(phone) and not phone.purchases


@pytest.mark.parametrize("era", ERAS)
def test_the_person_approves_one_action_and_nothing_is_sent_twice(adb, phone, era):
    def after_a_popup():
        phone.interrupt("popup")
        return "yes"

    person = Person({"approve": True}, "decline", "cancel", {"approve": False}, "yes", after_a_popup)
    with serving(adb, person=person, era=era) as agent:
        said = agent.call("do", steps=[*DELETE, "Tap Upgrade"])
        assert said.startswith("done:") and said.count("\nSent ") == 4
        assert touched(phone)[-3:] == ["Shopping", "Delete", "Upgrade"] and len(phone.gestures) <= 4
        assert "Shopping" in person.asked[0] and not kept(phone)
        for _ in range(3):
            assert agent.tap("Buy Pro").startswith("needs_approval:") and not phone.purchases
        assert agent.tap("Buy Pro").startswith("done")
        assert agent.tap("Buy Pro").startswith("blocked:")
    assert phone.purchases == ["Notes Pro"] and not person.answers


@pytest.mark.parametrize("era", ERAS)
def test_only_an_explicit_yes_approves(adb, phone, era):
    def defaults():
        return {name: field["default"] for name, field in person.forms[-1]["properties"].items()}

    others = [{"approve": value} for value in (1, "true", "yes", ["true"])]
    person = Person("accept", {}, defaults, {"approved": True}, *others)
    with serving(adb, person=person, era=era) as agent:
        agent.call("do", steps=["Tap Notes", "Tap Upgrade"])
        while person.answers:
            assert agent.tap("Buy Pro").startswith("needs_approval:") and not phone.purchases


@pytest.mark.parametrize("revision", HANDSHAKE_PROTOCOL_VERSIONS)
def test_an_empty_accept_is_a_no_on_every_revision_with_a_handshake(adb, phone, revision):
    with on_the_wire(adb, revision, elicitation={}) as (send, receive):
        send(id=2, method="tools/call", params={"name": "do", "arguments": {"steps": DELETE}})
        while "result" not in (message := receive()):
            send(id=message["id"], result={"action": "accept", "content": {}})
    assert message["result"]["content"][0]["text"].startswith("needs_approval:") and kept(phone)


def test_a_dropped_question_is_asked_again_by_the_same_call(adb, phone):
    with serving(adb, person=Person()) as agent:
        agent.round("do", {"steps": DELETE})
        sent = len(phone.gestures)
        state = agent.round("do", {"steps": DELETE}).request_state
        assert state and len(phone.gestures) == sent
        said = agent.round("do", {"steps": DELETE}, request_state=state, input_responses=YES).content[0].text
    assert said.startswith("done:") and touched(phone)[sent:] == ["Delete"]


def test_an_answer_counts_once_and_only_for_its_own_open_question(adb, phone):
    with serving(adb, person=Person()) as agent:
        late = agent.round("do", {"steps": DELETE}).request_state
        said = agent.call("look")
        assert "Delete note?" in said and "Sent 2:" in said, "a dropped question must not hold the phone"
        assert agent.round("do", {"steps": DELETE}, request_state=late, input_responses=YES).is_error

        again = {"steps": ["Tap Delete"]}
        state = agent.round("do", again).request_state
        for arguments, given in (again, late), ({"steps": DELETE}, state):
            assert agent.round("do", arguments, request_state=given, input_responses=YES).is_error
        assert kept(phone)
        answered = [agent.round("do", again, request_state=state, input_responses=YES) for _ in range(2)]
        assert [result.is_error for result in answered] == [False, True]

        agent.call("look")
        agent.tap("Upgrade")
        assert agent.round("act", {"id": agent.id("Buy Pro")}).request_state
    assert touched(phone).count("Delete") == 1 and not kept(phone)
    assert not phone.purchases and endings()[-1].status == "needs_approval", "the client left on a question"


@pytest.mark.parametrize(
    ("flags", "words"), [(("--secret", "PIN"), "--secret PIN@APP"), (("--allow", "all"), "not a kind")]
)
def test_unsafe_settings_stop_the_server_from_starting(adb, flags, words):
    done = command("mcp", *flags, env={"PIN": "4711"} | adb.environment)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr


def test_a_secret_is_typed_only_in_its_app_and_never_comes_back(adb, phone, capfd):
    secret, [serial] = "plum-Tiger-8841", adb.endpoints
    with serving(adb, "--secret", "PIN@Notes", env={"PIN": secret}) as agent:
        agent.call("look")
        agent.tap("Notes", "New note")
        said = agent.call("act", id=agent.id('field "Title"'), text="${PIN}")
        assert '= "${PIN}"' in said and secret in phone.texts()
        assert "secret" in agent.error("screenshot")
        agent.tap("Hide the keyboard", "Navigate up")

        phone.fail("offline", times=None)
        adb.drop(serial)  # The fault refuses only new streams.
        agent.error("look")
        phone.heal()
        adb.drop(serial)
        assert "secret" in agent.error("screenshot"), "a new connection must remember where it was typed"

        agent.call("look")
        agent.tap("home screen", "Contacts", "Create contact")
        refused = agent.call("act", id=agent.id("field"), text="${PIN}")
        assert refused.startswith("blocked:") and secret not in phone.texts()
    files = [path for path in Path(os.environ["TAPLOOP_RUNS_DIR"]).rglob("*") if path.is_file()]
    assert files and not any(secret.encode() in path.read_bytes() for path in files)
    assert secret not in said + refused + capfd.readouterr().err


PAGE = """<input id=who aria-label=Name><button onclick="this.after('Hello ' + who.value)">Greet</button>"""


def test_a_page_opens_only_inside_app(adb, site, tmp_path):
    url, person = site.add(PAGE), Person()
    (tmp_path / "page.html").write_text(PAGE)
    with serving(adb, "--app", site.origin, person=person) as agent:
        assert site.origin in agent.call("devices")
        assert "outside" in agent.error("look", device=f"{site.other_origin}/0")
        disguised = f"{site.other_origin}\\@{site.origin.removeprefix('http://')}/0"
        for address in (tmp_path / "page.html").as_uri(), disguised:
            assert "plain http" in agent.error("look", device=address)
        said = agent.call("do", steps=['Type "Ann" into Name', "Tap Greet"], device=url)
        assert said.startswith("done:") and "Hello Ann" in agent.screen
        assert "Hello Ann" in agent.call("look", device=url), "naming the page again must not reload it"
        assert agent.start("screenshot").result().content[0].mime_type == "image/jpeg"
    assert not person.asked


def test_without_app_the_person_approves_each_site(adb, site):
    first, second, person = site.add(PAGE), site.add("Second page"), Person("decline", "yes", "decline")
    with serving(adb, person=person) as agent:
        assert f"--app {site.origin}" in agent.error("look", device=first)
        assert "Greet" in agent.call("look", device=first)
        assert "Second page" in agent.call("look", device=second)
        assert "not opened" in agent.error("look", device=f"{site.other_origin}/0")
        assert "Second page" in agent.call("look")
    assert len(person.asked) == 3


def test_a_bare_ok_that_was_declined_is_not_sent_by_the_next_call(adb, site):
    url = site.add("""<button onclick="confirm('Are you sure?') && this.after('Gone')">Delete</button>""")
    with serving(adb, "-d", url, person=Person("yes", "decline", "decline")) as agent:
        first, second = agent.call("do", steps=["Tap Delete", "Tap OK"]), agent.tap('"OK"')
    assert first.startswith("needs_approval:") and second.startswith("needs_approval:")
