"""The tables, findings and figures of a study."""

import warnings
from collections.abc import Mapping
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from . import _native
from ._figure import Figure, image_tag


class Result:
    """What `run` and `load` return. In a notebook it shows as a short report."""

    def __init__(self, opened: _native.Opened) -> None:
        self._opened = opened
        # Packed, a long table takes little room until it is asked for.
        self._packed = {path.stem: path.read_bytes() for path in sorted(opened.tables)}
        for warning in opened.warnings:
            warnings.warn(warning.rstrip(), stacklevel=3)

    @cached_property
    def summary(self) -> pl.DataFrame:
        """A row for each cell of the sweep, or for each step of a timeline."""
        return pl.read_parquet(self._packed["summary"])

    @cached_property
    def distribution(self) -> pl.DataFrame:
        """A row for each outcome in each cell."""
        return pl.read_parquet(self._packed["distribution"])

    @cached_property
    def tables(self) -> Mapping[str, pl.DataFrame]:
        """Every table, by the stem of its file."""
        return {name: pl.read_parquet(packed) for name, packed in self._packed.items()}

    @cached_property
    def findings(self) -> list[str]:
        """The report's plain sentences, the most telling first."""
        return self._opened.findings()

    @cached_property
    def figures(self) -> list[Figure]:
        """The report's figures, in its order. They are drawn when first asked for."""
        files, remarks = self._opened.figures()
        for remark in remarks:
            warnings.warn(remark, stacklevel=3)
        pictures = dict(files)
        names = dict.fromkeys(Path(name).stem for name in pictures)
        return [Figure(name, pictures[f"{name}.png"], pictures[f"{name}.svg"].decode()) for name in names]

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self._packed,)

    def __repr__(self) -> str:
        return f"<Result {self._opened.title!r}: {', '.join(self._packed)}>"

    def _repr_html_(self) -> str:
        findings = "".join(f"<li>{escape(finding)}</li>" for finding in self.findings)
        figures = "".join(map(image_tag, self.figures))
        # The classes stop Jupyter from reading a price in dollars as mathematics.
        report = f"<h3>{escape(self._opened.title)}</h3><ul>{findings}</ul>{figures}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{report}</div>'


def load(folder: str | PathLike[str]) -> Result:
    """Opens a folder that `quintain run`, `quintain merge` or `run(out=...)` wrote."""
    return Result(_native.load(folder))


def _unpickle(packed: dict[str, bytes]) -> Result:
    with TemporaryDirectory(prefix="quintain-") as folder:
        for name, table in packed.items():
            Path(folder, f"{name}.parquet").write_bytes(table)
        return load(folder)
