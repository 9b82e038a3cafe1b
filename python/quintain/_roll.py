"""The odds of one dice expression."""

import warnings
from functools import cached_property

import polars as pl

from . import _native
from ._arguments import whole, whole_or_none
from ._figure import Figure


class Distribution:
    """The odds of a roll, as `roll` returns them. In a notebook it shows as its figure."""

    expression: str
    method: str
    """`exact` or `sampled`."""
    mean: float | None
    """None if some outcomes are words or lists."""
    sd: float | None
    outcomes: pl.DataFrame
    """A row for each: `value` or `label`, `p`, `at_least`, `at_most`, and `p_low` and `p_high`."""

    def __init__(self, expression: str, seed: int, rolls: int | None) -> None:
        self._arguments = expression, seed, rolls
        self._rolled = _native.Rolled(expression, seed, rolls)
        columns = self._rolled.columns()
        self.expression, self.method, self.mean, self.sd = (
            columns.pop(name)[0] for name in ("expression", "method", "mean", "sd")
        )
        kinds = {"value": pl.Int64, "label": pl.String}
        self.outcomes = pl.DataFrame(columns).with_columns(
            # A column of nothing but nulls would have no type.
            pl.col(name).cast(kinds.get(name, pl.Float64))
            for name, entries in columns.items()
            if all(entry is None for entry in entries)
        )

    @cached_property
    def figure(self) -> Figure:
        """The chance of each outcome."""
        png, svg = self._rolled.figure()
        return Figure(self.expression, png, svg.decode())

    def __reduce__(self) -> tuple[object, ...]:
        return Distribution, self._arguments

    def __repr__(self) -> str:
        spread = "" if self.mean is None else f"mean {self.mean:,.3f}, sd {self.sd:,.3f}, "
        return f"<Distribution of {self.expression}: {spread}{self.method}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.figure._repr_png_()


def roll(expression: str, *, rolls: float | None = None, seed: int = 1) -> Distribution:
    """The odds of a dice expression, such as `pierce(2d10, 2d8)`.

    They are exact unless the expression is too large to solve. Then `rolls` are sampled from `seed`.
    """
    sample = whole_or_none("rolls", rolls, 2, 100_000_000)
    distribution = Distribution(expression, whole("seed", seed, 0), sample)
    for warning in distribution._rolled.warnings:
        warnings.warn(warning.rstrip(), stacklevel=2)
    return distribution
