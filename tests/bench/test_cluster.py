from dataclasses import replace
from importlib.util import find_spec

import pytest

from taploop.errors import DeviceError, InputError
from tests.rig.cluster import local_cluster
from tests.rig.services import KEY
from tests.rig.suites import MortalSuite, PracticeSuite, billed, experiment, play, solvers

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")


def test_a_suite_on_ray_survives_a_killed_worker_and_keeps_keys_to_itself(tmp_path):
    """One test, since a cluster takes seconds to start."""
    suite = MortalSuite(seeds=2, grave=tmp_path / "killed")
    with solvers(suite) as models, local_cluster({"OPENROUTER_API_KEY": KEY}, {"a": 1}) as (address, home):
        wish = experiment(suite, models, tmp_path / "out", devices=("a", "b"), ray=address)
        # The workers have a key of their own, so this one has no reason to leave.
        results = play(replace(wish, settings=wish.settings.changed(openrouter_key="sk-never-sent")))
        written = b"".join(f.read_bytes() for top in (home, tmp_path) for f in top.rglob("*") if f.is_file())
        with pytest.raises(InputError, match="has no TYPESAFE_API_KEY"):
            more = {"typesafe_url": models.jev.url, "typesafe_key": KEY}
            play(experiment(suite, models, tmp_path / "keyless", ray=address, **more))
        with pytest.raises(InputError, match="a is named 2 times"):
            play(experiment(suite, models, tmp_path / "twice", devices=("a", "a"), ray=address))
    [lost] = [record for record in results.records if record.fault]
    scored = [record for record in results.records if not record.fault]
    assert sorted(map(repr, wish.jobs)) == sorted(repr(record.attempt.job) for record in scored)
    assert all(record.success for record in scored)
    assert results.scored[lost.attempt.job].attempt.device != lost.attempt.device
    assert 0 < lost.dollars < results.dollars <= billed(models) + 1e-9
    assert KEY.encode() not in written
    assert b"sk-never-sent" not in written


@pytest.mark.parametrize(
    ("address", "error", "words"),
    [
        ("local", InputError, "HOST:PORT"),
        ("", InputError, "HOST:PORT"),
        ("127.0.0.1:9", DeviceError, "Nothing"),
    ],
)
def test_an_address_with_no_cluster_is_refused_at_once(tmp_path, address, error, words):
    with solvers(suite := PracticeSuite()) as models, pytest.raises(error, match=words):
        play(experiment(suite, models, tmp_path, ray=address))
