"""One suite on one practice phone and on four, through a local Ray cluster: a simulation.

    python -m benchmarks.ray_scaling [--seeds N]

The phones have a real one's latencies, and the scripted models answer at once. The clock runs from joining
the cluster until the last result is stored, so it includes starting the workers.
"""

import argparse
import tempfile
import time
from pathlib import Path

from taploop.practice import Latency
from tests.rig.cluster import local_cluster
from tests.rig.suites import TASKS, PracticeSuite, experiment, play, solvers

PHONE = Latency(read=0.3, tap=0.1, screenshot=0.3, transition=(0.15, 0.6))


def seconds_on(phones, suite, models, address):
    with tempfile.TemporaryDirectory() as out:
        devices = [f"practice-{number}" for number in range(phones)]
        began = time.monotonic()
        results = play(experiment(suite, models, Path(out), devices=devices, ray=address))
        seconds = time.monotonic() - began
    won = sum(record.success for record in results.records)
    print(f"{phones} at once: {won} of {len(suite.episodes)} episodes won in {seconds:.1f} s", flush=True)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seeds", type=int, default=10, help="episodes of each of the four tasks")
    suite = PracticeSuite(tuple(TASKS), parser.parse_args().seeds, PHONE)
    with solvers(suite) as models, local_cluster({"OPENROUTER_API_KEY": models.key}) as (address, _):
        four, one = (seconds_on(phones, suite, models, address) for phones in (4, 1))
    print(f"Four phones are {one / four:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
