"""Seeded practice-phone episodes under random device and model faults: a simulation.

python -m benchmarks.soak [--episodes N] [--first SEED]
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.rig.soak import episode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    with ProcessPoolExecutor(8) as pool:
        results = list(pool.map(episode, range(options.first, options.first + options.episodes)))
    broken = [rule for _, rules in results for rule in rules]
    print(dict(sum((counts for counts, _ in results), Counter())))
    print(*broken, f"{len(broken)} broken rules in {len(results)} episodes", sep="\n")
    raise SystemExit(bool(broken))


if __name__ == "__main__":
    main()
