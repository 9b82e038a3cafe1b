"""Runs a scenario."""

import os
from collections.abc import Mapping
from contextlib import closing, nullcontext
from tempfile import TemporaryDirectory
from typing import Any

from . import _native
from ._arguments import as_json, as_overrides, refusal, truth, whole_or_none
from ._progress import NotebookBar
from ._result import Result
from ._workers import Executor, Pool


def run(
    scenario: str | os.PathLike[str] | Mapping[str, Any],
    *,
    fights: float | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    exact: bool = False,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
    threads: int | None = None,
    executor: Executor | None = None,
) -> Result:
    """Runs a scenario, as `quintain run` does.

    Args:
        scenario: A scenario file, or a dictionary with the keys of one. The files that a dictionary
            names are looked for from the current folder.
        fights: How many to play in each cell.
        seed: Another seed gives other luck.
        set: Keys to change, as in `{"rogue.skill": 2}`.
        exact: Solve the fights instead of sampling them.
        out: A folder to keep the results in, from which an interrupted run carries on.
        report: Whether `out` gets figures and reports besides the tables.
        threads: How many to use on this machine. The default is one for each core.
        executor: A `distributed.Client` or any `concurrent.futures.Executor`, to play the fights.

    Raises:
        Error: For bad input, or when `out` cannot be written. An `[[expect]]` that fails is a warning.
    """
    if isinstance(scenario, str) and "\n" in scenario:
        raise refusal(
            "this is the text of a scenario, not its path", "save it, or read it with tomllib.loads"
        )
    if not isinstance(scenario, Mapping) and os.path.isdir(scenario):
        raise refusal(
            f"`{scenario}` is a folder", "run its scenarios one by one, or open its results with `load`"
        )
    source = {"json": as_json(scenario)} if isinstance(scenario, Mapping) else {"path": os.fsdecode(scenario)}
    request: dict[str, object] = {
        "scenario": source,
        "set": as_overrides({} if set is None else set),
        "fights": whole_or_none("fights", fights, 1),
        "seed": whole_or_none("seed", seed, 0),
        "exact": truth("exact", exact),
        "threads": whole_or_none("threads", threads, 1, 1024),
        "report": truth("report", report) and out is not None,
    }
    if executor is not None and not hasattr(executor, "submit"):
        raise refusal(
            f"`executor` cannot be {executor!r}", "give a distributed.Client or a concurrent.futures.Executor"
        )
    pool = None if executor is None else Pool(executor)
    place = TemporaryDirectory(prefix="quintain-") if out is None else nullcontext(os.fsdecode(out))
    with place as folder, closing(NotebookBar()) as bar:
        return Result(_native.run({**request, "folder": folder}, pool, bar.show))
