"""A model with no listed price still meets `--max-dollars`, and its cost shows as an estimate."""

import json
import shutil
from pathlib import Path

import pytest

import taploop
from taploop.bench.results import Results, record_of
from taploop.bench.suite import Score
from taploop.bench.table import Table
from taploop.core.usage import ModelCall
from taploop.ledger.report import write_report
from tests.rig.forked import command
from tests.rig.runs import events, picks
from tests.rig.services import ChatServer, JevServer, delegate, finish

PLANS = [delegate("Tap Settings"), finish()]


@pytest.mark.parametrize("flavour", ["direct", "small"])
def test_the_limit_stops_a_planner_with_no_price_and_says_what_to_do(flavour):
    with ChatServer(PLANS, flavour=flavour) as planner, JevServer(picks()) as jev:
        flags = "-d", "practice", "--planner-model", "other", "--max-dollars", "0.005"
        done = command("run", "Open the settings", *flags, env=planner.env() | jev.env())
    assert done.returncode == 1 and len(planner.replies) == 1
    assert "(estimated)" in done.stdout and "--planner-price" in done.stdout


@pytest.mark.parametrize(("price", "estimated"), [("", True), ("0", False)])
def test_a_chooser_with_no_price_is_estimated_in_json(price, estimated):
    with JevServer(lambda _: "BLOCKED", flavour="small") as jev:
        env = jev.env() | {"TAPLOOP_CHOOSER_MODEL": "other", "TAPLOOP_CHOOSER_PRICE": price}
        data = json.loads(command("do", "Tap the gear", "-d", "practice", "--json", env=env).stdout)
    assert (data["dollars"] > 0, data["estimated"], data["usage"]["chooser"]["estimated"]) == (estimated,) * 3


@pytest.mark.parametrize(("price", "estimated"), [(None, True), (0, False), ("0.5, 2", False)])
def test_the_result_the_ledger_the_report_and_the_table_agree(tmp_path, price, estimated):
    with ChatServer(PLANS, flavour="direct") as planner, JevServer(picks()) as jev:
        own = {"planner_url": planner.url, "planner_key": planner.key, "planner_model": "other"}
        own |= {"planner_price": price, "typesafe_url": jev.url, "typesafe_key": jev.key}
        with taploop.connect("practice", **own) as phone:
            result = phone.run("Open the settings")
    assert (result.ok, result.estimated, result.usage["planner"].dollars > 0) == (True, estimated, price != 0)
    assert {call.estimated for call in events(result, ModelCall) if call.role == "planner"} == {estimated}
    assert ("(estimated)" in write_report(result.run_dir).read_text(encoding="utf-8")) == estimated

    folder = shutil.copytree(Path(__file__).parents[1] / "bench" / "format-1", tmp_path / "suite")
    with Results.open(folder, Results(folder).setup) as results:
        attempt = results.begin(results.records[0].attempt.job, "browser-1", 1)
        results.end(record_of(attempt, events(result), Score(1.0)))
    marked = {label for label, *cells in Table.stored(folder).rows() if "~" in "".join(cells)}
    assert ("Spent on all attempts, $" in marked) == estimated and all("$" in label for label in marked)
