"""The tables work as they are in other programs."""

import json
from pathlib import Path

import duckdb
import polars as pl
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from conftest import DUEL, command

AXES = '"knight.weapon" = ["1d8", "1d12"]\n"knight.skill" = "1..{}"\n'


@pytest.fixture(params=[2, 50], ids=["short", "long enough to be compressed"])
def rows(request):
    """The summary as the command prints it."""
    Path("duel.toml").write_text(DUEL + AXES.format(request.param))
    options = "--fights 200 --seed 5 --no-report --format json --out out"
    return json.loads(command("run", "duel.toml", *options.split())[1])


def wanted(rows):
    return sorted((row["win_a"] for row in rows if row["knight.weapon"] == "1d12"), reverse=True)


def test_pyarrow_filters_sorts_and_shows_what_made_the_file(rows):
    table = pq.read_table("out/summary.parquet")
    assert table.to_pylist() == rows
    picked = table.filter(pc.equal(table["knight.weapon"], "1d12"))
    assert picked.sort_by([("method", "ascending"), ("win_a", "descending")])["win_a"].to_pylist() == wanted(
        rows
    )
    pushed_down = pq.read_table("out/summary.parquet", filters=pc.field("method") == "sampled")
    assert pushed_down.num_rows == len(rows)
    for path in Path("out").glob("*.parquet"):
        metadata = pq.read_table(path).schema.metadata
        assert (metadata[b"quintain.format_version"], metadata[b"quintain.seed"]) == (b"2", b"5")
        assert metadata[b"quintain.scenario"].decode() == Path("duel.toml").read_text()
        assert Path("house.rules").read_text() in json.loads(metadata[b"quintain.rules"]).values()


def test_duckdb_queries_them(rows):
    def column(query):
        return [entry for (entry,) in duckdb.sql(query).fetchall()]

    picked = """FROM 'out/summary.parquet' WHERE "knight.weapon" = '1d12'"""
    assert column(f"SELECT win_a {picked} ORDER BY win_a DESC") == wanted(rows)
    assert column("SELECT sum(p) FROM 'out/distribution.parquet'") == [pytest.approx(len(rows))]
    metadata = "parquet_kv_metadata('out/summary.parquet')"
    assert column(f"SELECT value FROM {metadata} WHERE key = 'quintain.seed'") == [b"5"]


def test_polars_scans_them(rows):
    picked = pl.scan_parquet("out/summary.parquet").filter(
        pl.col("knight.weapon") == "1d12", pl.col("win_a") >= 0
    )
    assert picked.sort("win_a", descending=True).collect()["win_a"].to_list() == wanted(rows)
    assert pl.read_parquet("out/summary.parquet").to_dicts() == rows


def test_a_filtered_copy_that_pyarrow_saved_is_passed_over_and_kept(rows):
    table = pq.read_table("out/summary.parquet")
    pq.write_table(table.filter(pc.equal(table["knight.weapon"], "1d12")), "out/picked.parquet")
    assert command("report", "out")[::2] == (0, "")
    assert command("run", "duel.toml", "--fights", "10", "--no-report", "--out", "out")[::2] == (0, "")
    assert pq.read_table("out/picked.parquet").num_rows == len(rows) / 2
