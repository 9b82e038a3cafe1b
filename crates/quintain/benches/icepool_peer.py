"""Solves one of the benchmark's dice problems in Icepool, and prints its mean and the time taken as JSON.

Icepool keeps what it has worked out, so each problem needs a process of its own. Importing is not timed.
"""

import json
import sys
import time
from collections.abc import Callable

from icepool import Die, d


def pierce(blow: int, soak: int, sides: int) -> Die[int]:
    """The blow is never the smaller pool here, and its spare dice all score."""
    return d(sides).pool(blow).sort_pair(">", d(sides).pool(soak), extra="keep").sum()


PROBLEMS: dict[str, Callable[[], Die[int]]] = {
    "100d6": lambda: 100 @ d(6),
    "50d10kh10": lambda: d(10).pool(50).highest(10).sum(),
    "pierce(10d10, 8d10)": lambda: pierce(10, 8, 10),
    "pierce(20d12, 20d12)": lambda: pierce(20, 20, 12),
}


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in PROBLEMS:
        sys.exit(f"give one of: {'; '.join(PROBLEMS)}")
    started = time.perf_counter()
    die = PROBLEMS[sys.argv[1]]()
    seconds = time.perf_counter() - started
    print(json.dumps({"mean": float(die.mean()), "seconds": seconds}))


if __name__ == "__main__":
    main()
