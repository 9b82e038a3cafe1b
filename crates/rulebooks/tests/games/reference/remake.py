"""Works out the values in this folder's JSON files, with no code of Quintain's.

    remake.py [NAME ...]            compares them with the files, and fails if they disagree
    remake.py --write [NAME ...]    rewrites the files

It reads each NAME.toml, and plays the games as docs/modules.md states them, in `games.py`. The soak table is
enumerated and the timelines are stepped; fights are sampled. It needs Python 3.11.
"""

import argparse
import copy
import itertools
import json
import math
import random
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import games
import tomllib

Table = dict[str, Any]
Figures = dict[str, tuple[float, float]]  # each column's value and tolerance

FOLDER = Path(__file__).parent
STANDARD_ERRORS = 5
STEPS = {"muscle": (30, 600), "power": (0, 1, 20, 100)}  # those that are kept, by the track recorded


def axes(sweep: Table, prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, values in sweep.items():
        if isinstance(values, str):
            low, high = map(int, values.split(".."))
            yield prefix + key, list(range(low, high + 1))
        elif isinstance(values, list):
            yield prefix + key, values
        elif "from" in values:
            yield prefix + key, list(range(values["from"], values["to"] + 1, values["step"]))
        else:
            yield from axes(values, f"{key}.")


def cells(scenario: Table) -> Iterator[tuple[Table, Table]]:
    """Each point of the sweep, and the scenario as it is there."""
    sweep = dict(axes(scenario.get("sweep", {})))
    for values in itertools.product(*sweep.values()):
        where, cell = dict(zip(sweep, values, strict=True)), copy.deepcopy(scenario)
        for axis, value in where.items():
            owner, _, key = axis.rpartition(".")
            characters = cell.get("characters", {})
            (characters[owner] if owner in characters else cell[owner or "values"])[key] = value
        yield where, cell


def character(cell: Table, name: str) -> Table:
    """A character's stats, with those of whom it is like and of its gear."""

    def written(name: str) -> Table:
        own: Table = cell["characters"][name]
        return {**written(own["like"]), **own} if "like" in own else dict(own)

    stats = written(name)
    stats.pop("like", None)
    for item in stats.pop("gear", []):
        for stat, value in cell["items"][item].items():
            stats[stat] = value if isinstance(value, str) else stats.get(stat, 0) + value
    if isinstance(formula := stats.get("hit_points"), str):
        # The only formulas here are sums of products, such as "6 + 6 * level".
        terms = [[factor.strip() for factor in term.split("*")] for term in formula.split("+")]
        stats["hit_points"] = sum(math.prod(int(cell["values"].get(f, f)) for f in term) for term in terms)
    return stats


def side(cell: Table, names: str | list[str]) -> list[games.Stats]:
    fighters = []
    for name in [names] if isinstance(names, str) else names:
        stats = character(cell, name)
        count = stats.pop("count", 1)
        fighters += [games.Stats(**stats)] * count
    return fighters


def fights(cell: Table, count: int, luck: random.Random) -> Figures:
    a, b = (side(cell, cell["fight"][name]) for name in "ab")
    rules, most = games.Rules(**cell["rules"]), cell["fight"].get("max_rounds", 100)
    outcomes, rounds = zip(*(games.Fight(rules, a, b, luck).play(most) for _ in range(count)), strict=True)
    figures = {}
    for outcome in ("win_a", "win_b", "draw", "timeout"):
        share = outcomes.count(outcome) / count
        # The second term allows for an outcome so rare that it was never seen.
        error = math.sqrt(share * (1 - share) / count) + 2 / count
        figures[outcome] = (share, round(STANDARD_ERRORS * error, 6))
    error = statistics.pstdev(rounds) / math.sqrt(count)
    return {**figures, "rounds_mean": (statistics.fmean(rounds), round(STANDARD_ERRORS * error, 6))}


def soak(values: Table) -> Figures:
    blows = games.pierced(values["weapon"], values["bonus"], values["armor"])
    ways = blows.total()
    mean = sum(damage * count for damage, count in blows.items()) / ways
    return {"mean": (mean, 1e-9), "p_zero": (blows[0] / ways, 1e-9)}


def rows(scenario: Table, count: int) -> Iterator[tuple[Table, Figures]]:
    luck = random.Random(1)
    for where, cell in cells(scenario):
        if "roll" in cell:
            yield where, soak(cell["values"])
        elif "fight" in cell:
            yield where, fights(cell, count, luck)
        else:
            (track,) = cell["timeline"]["record"]
            stats = character(cell, cell["timeline"]["who"])
            course = games.muscle(**stats) if track == "muscle" else games.taxed_power(**stats)
            values = list(itertools.islice(course, cell["timeline"]["steps"] + 1))
            for step in STEPS[track]:
                yield {**where, "step": step}, {f"{track}_mean": (values[step], 1e-6)}


def disagreements(made: list[Table], stored: list[Table]) -> Iterator[str]:
    if [row["where"] for row in made] != [row["where"] for row in stored]:
        yield "the rows differ"
        return
    for new, old in zip(made, stored, strict=True):
        for column, (value, tolerance) in old["expect"].items():
            found, error = new["expect"][column]
            if abs(found - value) > math.hypot(tolerance, error):
                yield f"{column} is {found}, not {value}, at {old['where']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--fights", type=int, help="in each cell: 10,000, or 1,000,000 with --write")
    options = parser.parse_args()
    count = options.fights or (1_000_000 if options.write else 10_000)
    failed = False
    for name in options.names or sorted(path.stem for path in FOLDER.glob("*.toml")):
        scenario = tomllib.loads((FOLDER / f"{name}.toml").read_text())
        made = [{"where": where, "expect": figures} for where, figures in rows(scenario, count)]
        path = FOLDER / f"{name}.json"
        if options.write:
            path.write_text("[\n" + ",\n".join(map(json.dumps, made)) + "\n]\n")
        faults = list(disagreements(made, json.loads(path.read_text())))
        print(f"{name}: {'; '.join(faults) or f'{len(made)} rows agree'}")
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
