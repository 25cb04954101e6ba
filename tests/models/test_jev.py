from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taploop.core.actions import ActionRecord
from taploop.errors import InputError, ServiceError
from taploop.models import jev
from taploop.models.baselines import PaperChooser
from taploop.models.endpoint import OPENROUTER_URL, TYPESAFE_URL, Endpoint, jev_model
from taploop.models.jev import JevChooser, request_body
from tests.models.values import Tab, question, view
from tests.rig.services import JevServer, Judge, Pick, Raw, Silence, Slow, Status


@pytest.fixture(autouse=True)
def no_duplicates(monkeypatch):
    """On a loaded machine a duplicate request would take the next scripted reply."""
    monkeypatch.setattr(jev, "SLOW", 1000)


def choose(*replies, asked=None, then=None, kind=JevChooser):
    with JevServer(replies) as server:
        choice = kind(server.endpoint()).choose(asked or question(), Tab(), then)
    return choice, server.requests


def rows(count):
    return [f"Row number {n}." for n in range(count)]


@pytest.mark.parametrize("flavour", ["direct", "openrouter", "small"])
def test_every_route_gives_the_choice_and_its_cost(flavour):
    budget = Tab()
    with JevServer(["Display"], flavour=flavour) as server:
        choice = JevChooser(server.endpoint()).choose(question(), budget)
    assert (choice.verdict, choice.candidate.label, choice.candidate.probability) == (
        "act",
        "Tap Display",
        0.95,
    )
    [call], [request] = budget.calls, server.requests
    assert call.dollars == pytest.approx(request.usage["input_tokens"] * 0.042 / 1e6)
    assert call.request == request.json == request_body(question(), request.model)


@pytest.mark.parametrize(
    ("url", "given", "sent"),
    [
        (TYPESAFE_URL, "", "jev-1.14.0"),
        (TYPESAFE_URL, "typesafe/jev-1.13", "jev-1.13.0"),
        (OPENROUTER_URL, "", "typesafe/jev-1.14"),
        (OPENROUTER_URL, "jev-1.13.0", "typesafe/jev-1.13"),
        (OPENROUTER_URL, "vendor/decider", "vendor/decider"),
        ("http://127.0.0.1:9", "", "jev-latest"),
        ("http://127.0.0.1:9", "jev-1.13", "jev-1.13"),
    ],
)
def test_each_route_gets_its_own_spelling_of_the_model(url, given, sent):
    assert jev_model(Endpoint(url, given)) == sent


def test_a_request_is_what_typesafes_own_sdk_sends():
    from typesafe_sdk import TypeSafeClient

    with JevServer(["DONE", "DONE"]) as server:
        JevChooser(server.endpoint()).choose(question("Öffne ☝"), Tab(), question("Next"))
        body = server.requests[0].json
        with TypeSafeClient(base_url=server.url, api_key=server.key, compression=False) as client:
            client.system_one(body["state"], body["questions"], model=body["model"])
    ours, theirs = server.requests
    assert (ours.path, ours.raw) == (theirs.path, theirs.raw)
    assert all(ours.headers[name] == theirs.headers[name] for name in ("authorization", "content-type"))


@pytest.mark.parametrize("tail", ["/", "/v1", "/v1/", "/v1/systemone"])
def test_the_url_may_be_given_with_its_route(tail):
    with JevServer(["DONE"], flavour="openrouter") as server:
        assert JevChooser(server.endpoint(url=server.url + tail)).choose(question(), Tab()).verdict == "done"


@pytest.mark.parametrize(
    ("pick", "verdict", "reason"),
    [
        (Pick("DONE"), "done", ""),
        (Pick("DONE", p=0.5, met=0.9), "done", ""),
        (Pick("DONE", met=0.1), "blocked", "expected outcome does not show"),
        (Pick("DONE", p=0.4, met=0.6), "blocked", "unsure whether the goal is met"),
        (Pick("BLOCKED"), "blocked", "no action that helps"),
        (Pick("BLOCKED", met=0.95, fits=0.1), "done", ""),
        (Pick("BLOCKED", met=0.95, fits=0.9), "blocked", "no action that helps"),
        (Pick("Display", met=0.95), "act", ""),
        (Pick("Display", fits=0.1), "blocked", "the nearest is: Tap Display"),
        (Pick({"Display": 0.45, "Wi-Fi": 0.4}, fits=0.5), "blocked", "Tap Display; Tap Wi-Fi"),
        (Pick({"Display": 0.45, "Wi-Fi": 0.4}), "act", ""),
        (Pick("Display", p=0.25), "blocked", "unsure (25%)"),
    ],
)
def test_three_answers_make_one_verdict(pick, verdict, reason):
    choice, [_] = choose(pick)
    assert (choice.verdict, bool(choice.candidate), bool(choice.reason)) == (
        verdict,
        verdict == "act",
        bool(reason),
    )
    assert reason in choice.reason


def test_scrolling_to_look_needs_nothing_on_the_screen_to_fit():
    asked = question()
    scroll = replace(asked.view.candidates[0], kind="scroll", label="Scroll down")
    asked = replace(asked, view=replace(asked.view, candidates=(scroll,)))
    assert choose(Pick("Scroll", fits=0.1), asked=asked)[0].verdict == "act"


def test_twins_pool_their_votes_only_where_they_do_the_same():
    split = Pick({"c0": 0.45, "c1": 0.44}, fits=0.6)
    in_two_rows = question("Delete it", "Delete", "Delete", "Help")
    assert "cannot tell these apart" in choose(replace(split, fits=0.95), asked=in_two_rows)[0].reason
    first, second, other = in_two_rows.view.candidates
    nested = replace(in_two_rows.view, candidates=(first, replace(second, control=first.control), other))
    assert choose(split, asked=replace(in_two_rows, view=nested))[0].candidate.id == "c0"


def test_the_papers_chooser_asks_one_question_and_takes_the_answer_at_its_word():
    choice, [request] = choose(Pick("DONE", p=0.3), kind=PaperChooser, then=question("Next"))
    assert (choice.verdict, choice.met, choice.then, list(request.questions)) == (
        "done",
        None,
        None,
        ["action"],
    )


def test_the_next_goals_first_choice_rides_in_the_same_request():
    choice, [request] = choose(Pick("DONE", then="Wi-Fi"), then=question("Open the networks"))
    assert choice.then.candidate.label == "Tap Wi-Fi"
    assert request.following.goal == "Open the networks"
    assert "networks" not in str(request.state)


@pytest.mark.parametrize(
    "pick", [Pick("Display", then="Wi-Fi"), Pick("DONE", met=0.1, then="Wi-Fi"), Pick("DONE", then="DONE")]
)
def test_the_next_choice_counts_only_as_an_action_after_a_met_goal(pick):
    assert choose(pick, then=question("Next"))[0].then is None


def test_the_next_goal_is_dropped_where_it_would_break_a_limit():
    choice, [request] = choose("DONE", then=question("Next", *rows(254)))
    assert (choice.verdict, choice.reason, request.following) == ("done", "", None)


def test_253_candidates_fit_and_254_take_a_round():
    assert choose("number 252.", asked=question("Open the last", *rows(253)))[0].reason == ""
    choice, requests = choose("number 253.", "number 253.", asked=question("Open the last", *rows(254)))
    assert (choice.candidate.id, len(requests)) == ("c253", 2)
    assert choice.reason.startswith("254 candidates were narrowed to 4")


@settings(max_examples=20)
@given(
    count=st.integers(1, 300),
    options=st.sampled_from([4, 5, 26, 255]),
    tokens=st.sampled_from([900, 32000]),
    kind=st.sampled_from([JevChooser, PaperChooser]),
    data=st.data(),
)
def test_narrowing_stays_within_the_limits_and_never_loses_the_right_candidate(
    count, options, tokens, kind, data
):
    right = data.draw(st.integers(0, count - 1))
    with JevServer(lambda _: f"number {right}.", max_options=options, max_tokens=tokens) as server:
        chooser = kind(server.endpoint(), max_options=options, max_tokens=tokens)
        choice = chooser.choose(question("Open it", *rows(count)), budget := Tab())
    assert (choice.candidate.id, budget.retries) == (f"c{right}", [])
    assert len({option for request in server.requests for option in request.options}) == count + 2


@pytest.mark.parametrize(
    "server",
    [
        {"flavour": "small"},
        {"max_options": 52},
        {"max_tokens": 900},
        {"max_tokens": 900, "flavour": "openrouter"},
    ],
)
def test_a_limit_that_the_server_names_is_learnt(server):
    asked = question("Open row 99", *rows(120))
    with JevServer(lambda _: "number 99.", **server) as limited:
        chooser = JevChooser(limited.endpoint())
        assert chooser.choose(asked, first := Tab()).candidate.id == "c99"
        assert "narrowed" in chooser.choose(asked, second := Tab()).reason
    assert first.retries
    assert not second.retries


def test_a_screen_past_the_token_limit_keeps_the_lines_nearest_the_goal_and_says_so():
    asked = question("打开蓝牙")
    asked = replace(
        asked, view=replace(asked.view, text="\n".join([*rows(9000), "蓝牙 已关闭", "x" * 200_000]))
    )
    choice, [request] = choose("Bluetooth", asked=asked)
    assert "screen text was cut" in choice.reason
    assert "蓝牙 已关闭" in request.screen


def test_a_limit_too_small_for_any_request_ends_in_one_error():
    with JevServer(lambda _: Status(400, "max_tokens_exceeded")) as server, pytest.raises(ServiceError):
        JevChooser(server.endpoint()).choose(question("Open it", *rows(100)), Tab())
    with pytest.raises(InputError, match="at least 4 options"):
        JevChooser(server.endpoint(), max_options=3)


@pytest.mark.parametrize(
    "answers",
    [
        {},
        {"action": {"type": "refusal"}},
        {"action": {"type": "choice", "choice": "c99", "probabilities": {"c99": 1}}},
        {"action": {"type": "choice", "choice": "DONE", "probabilities": {"DONE": 7}}},
        {"action": {"type": "noul", "noul": 1}},
    ],
)
def test_a_missing_or_unoffered_answer_is_asked_for_again(answers):
    choice, requests = choose(Raw({"answers": answers}), "Display")
    assert (choice.candidate.label, len(requests)) == ("Tap Display", 2)


def test_a_bare_choice_is_enough():
    choice, _ = choose(Raw({"answers": {"action": {"type": "choice", "choice": "c1"}}}))
    assert (choice.candidate.label, choice.met, choice.fits) == ("Tap Bluetooth", None, None)


def test_a_slow_request_is_sent_again_and_both_are_charged(monkeypatch):
    monkeypatch.setattr(jev, "SLOW", 0.2)
    budget = Tab()
    with JevServer([Silence(), "Display"]) as server:
        assert JevChooser(server.endpoint()).choose(question(), budget).candidate.label == "Tap Display"
    assert sorted(call.error for call in budget.calls) == ["", "its duplicate answered first"]
    assert budget.calls[0].dollars == budget.calls[1].dollars > 0


@pytest.mark.parametrize(("kind", "limits"), [(PaperChooser, {}), (JevChooser, {"calls": 1})])
def test_no_duplicate_is_sent_for_the_paper_or_past_the_budget(monkeypatch, kind, limits):
    monkeypatch.setattr(jev, "SLOW", 0)
    with JevServer([Slow("Display", 0.3)]) as server:
        assert kind(server.endpoint()).choose(question(), Tab(**limits)).verdict == "act"
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "probability"), [(Judge(0.95), 0.95), (Judge(0.05), 0.05), (Judge(0.0, tells=0.1), 0.45)]
)
def test_a_check_can_say_that_the_screen_does_not_tell(answer, probability):
    with JevServer([answer]) as server:
        assert JevChooser(server.endpoint()).check("Wi-Fi is on", view(), Tab()) == pytest.approx(probability)


def test_a_check_on_a_cut_screen_keeps_the_lines_that_it_is_about():
    with JevServer([Judge(1)], max_tokens=900) as server:
        assert JevChooser(server.endpoint()).check("Wi-Fi is on", view(*rows(400), "Wi-Fi on"), Tab()) == 1
    assert "Wi-Fi on" in server.requests[-1].screen


def test_only_the_recent_actions_are_sent():
    steps = tuple(map(ActionRecord, view(*rows(30)).candidates))
    assert request_body(question(steps=steps), "jev")["state"]["actions"] == [
        str(step) for step in steps[-10:]
    ]
