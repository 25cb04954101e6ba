import pytest

from taploop.models.chat_chooser import ChatChooser
from tests.models.values import Tab, question, view
from tests.rig.services import ChatServer


@pytest.mark.parametrize(
    ("reply", "verdict", "label"),
    [
        (lambda request: {"choice": request.option("Display")}, "act", "Tap Display"),
        ("`C1`\n", "act", "Tap Bluetooth"),
        ('```json\n{"choice": "DONE"}\n```', "done", None),
        ("Blocked.", "blocked", None),
    ],
)
def test_a_chat_model_picks_by_id(reply, verdict, label):
    with ChatServer([reply], flavour="small") as server:
        choice = ChatChooser(server.endpoint("tiny")).choose(question(), budget := Tab())
    assert (choice.verdict, choice.candidate and choice.candidate.label) == (verdict, label)
    assert list(budget.usage) == ["chooser"]


@pytest.mark.parametrize("bad", [{"choice": "c99"}, "Not DONE yet", {"choice": True}, {"pick": "c1"}])
def test_what_was_not_offered_is_asked_for_again(bad):
    with ChatServer([bad, "c0"]) as server:
        assert ChatChooser(server.endpoint()).choose(question(), Tab()).candidate.id == "c0"


@pytest.mark.parametrize(
    ("reply", "truth"), [({"choice": True}, 1), ("False", 0), ({"choice": "unknown"}, 0.5)]
)
def test_a_check_is_true_false_or_unknown(reply, truth):
    with ChatServer(["It may be true", reply]) as server:
        assert ChatChooser(server.endpoint()).check("Wi-Fi is on", view(), Tab()) == truth
