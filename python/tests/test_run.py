import json
import os
import pickle
import shutil
import signal
import threading
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import quintain
from conftest import DUEL, command, eventually, has_saved_work, table_files

ROLL = {"roll": {"expression": "2d6 + bonus"}, "sweep": {"bonus": [0, 3]}}


def test_a_run_gives_the_commands_tables_and_leaves_nothing_behind():
    result = quintain.run("duel.toml", fights=3e3, seed=7, set={"knight.weapon": "1d10", "thug.ac": 9})
    assert sorted(os.listdir()) == ["duel.toml", "house.rules"]
    options = "--fights 3000 --seed 7 --set knight.weapon=1d10 --set thug.ac=9 --no-report --format json"
    _, printed, _ = command("run", "duel.toml", *options.split())
    assert result.summary.to_dicts() == json.loads(printed)
    assert result.distribution.equals(pl.read_parquet("reports/duel/distribution.parquet"))
    assert list(result.tables) == [Path(name).stem for name in sorted(table_files("reports/duel"))]


def test_exact_fights_lie_inside_the_sampled_intervals():
    exact, sampled = quintain.run("duel.toml", exact=True).summary, quintain.run("duel.toml").summary
    assert exact["method"].to_list() == ["exact"] * 3
    width = sampled["win_a_high"] - sampled["win_a_low"]
    assert ((exact["win_a"] - sampled["win_a"]).abs() < width).all()


@pytest.mark.parametrize("axis", [[1, 2], (1, 2), range(1, 3), np.arange(1, 3), pl.Series([1, 2]), "1..2"])
def test_an_axis_may_be_any_kind_of_list(axis):
    written = quintain.run({**ROLL, "sweep": {"bonus": axis}})
    changed = quintain.run(ROLL, set={"bonus": axis})
    for result in (written, changed):
        assert result.summary["mean"].to_list() == pytest.approx([8, 9])


def test_set_takes_tables_truths_and_decimals():
    scenario = {"values": {"lucky": False, "n": 0}, "roll": {"expression": "if lucky then n else 0"}}
    result = quintain.run(scenario, set={"lucky": True, "sweep.n": {"from": 0.5, "to": 1, "step": 0.25}})
    assert result.summary["mean"].to_list() == [0.5, 0.75, 1]


def test_a_dictionary_finds_its_files_from_the_current_folder():
    Path("house.rules").write_text("on round_end { me.hp = 0 }\n")
    scenario = {
        "rules": {"combat": "d20", "health": "hit-points", "house": Path("house.rules")},
        "characters": {"guard": {"weapon": "1d4"}},
        "fight": {"a": "guard", "b": "guard"},
    }
    assert quintain.run(scenario, fights=100).summary.select("draw", "rounds_mean").row(0) == (1, 1)


def test_a_stored_result_opens_with_the_reports_figures_and_outlives_its_folder():
    ran = quintain.run(ROLL, out="kept")
    loaded = quintain.load(Path("kept"))
    drawn = {path.stem: path.read_bytes() for path in Path("kept").glob("*.png") if path.stem != "sheet"}
    shutil.rmtree("kept")
    assert loaded.summary.equals(ran.summary)
    assert loaded.findings == ran.findings != []
    assert {figure.name: figure.png for figure in loaded.figures} == drawn != {}


def test_answers_can_be_sent_to_another_process():
    result, odds = quintain.run(ROLL), quintain.roll("2d6")
    same_result, same_odds = pickle.loads(pickle.dumps((result, odds)))
    assert same_result.summary.equals(result.summary)
    assert same_result.findings == result.findings
    assert same_odds.outcomes.equals(odds.outcomes)


def test_a_users_text_stays_text_in_a_notebook():
    page = quintain.run({**ROLL, "title": "<script>alert(1)</script>"})._repr_html_()
    assert "<script" not in page
    assert "&lt;script" in page
    assert '<img alt="' in page


@pytest.mark.parametrize(
    ("options", "flags", "code"),
    [
        ({"set": {"thug.hit_pionts": 3}}, ["--set", "thug.hit_pionts=3"], 2),
        ({"set": {"thug.weapon": "2d"}}, ["--set", "thug.weapon=2d"], 2),
        ({"fights": 10**12}, ["--fights", "1e12"], 2),
        ({"out": "duel.toml/below"}, ["--out", "duel.toml/below"], 3),
    ],
)
def test_a_mistake_raises_what_the_command_prints(options, flags, code):
    with pytest.raises(quintain.Error) as raised:
        quintain.run("duel.toml", **options)
    assert command("run", "duel.toml", *flags) == (code, "", f"{raised.value}\n")
    assert raised.value.exit_code == code


def looped():
    scenario = {}
    scenario["roll"] = scenario
    return scenario


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: quintain.run("dual.toml"), "did you mean `duel.toml`"),
        (lambda: quintain.run(DUEL), "text of a scenario"),
        (lambda: quintain.run({"roll": {"expresion": "d6"}}), "did you mean `expression`"),
        (lambda: quintain.run({**ROLL, "title": None}), "`title` cannot be None"),
        (lambda: quintain.run({**ROLL, "values": {"n": float("nan")}}), "`values.n` cannot be nan"),
        (lambda: quintain.run({**ROLL, "values": {"n": 10**400}}), "`values.n` cannot be"),
        (lambda: quintain.run({**ROLL, "sweep": {"bonus": range(10**12)}}), "over 1,000,000 entries"),
        (lambda: quintain.run(looped()), "nests too deeply"),
        (lambda: quintain.run(ROLL, set=["bonus=1"]), "give a dictionary"),
        (lambda: quintain.run(ROLL, fights=0), "`fights` cannot be 0"),
        (lambda: quintain.run(ROLL, fights=2.5), "`fights` cannot be 2.5"),
        (lambda: quintain.run(ROLL, seed=-1), "`seed` cannot be -1"),
        (lambda: quintain.run(ROLL, threads=True), "from 1 to 1,024"),
        (lambda: quintain.run(ROLL, executor="a cluster"), "distributed.Client"),
        (lambda: quintain.run(ROLL, exact="no"), "give True or False"),
        (lambda: quintain.run("."), "is a folder"),
        (lambda: quintain.load("."), "holds no summary.parquet"),
    ],
)
def test_bad_input_is_refused_in_plain_words(call, message):
    with pytest.raises(quintain.Error, match=message) as raised:
        call()
    assert raised.value.exit_code == 2


def test_a_failed_expectation_is_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="mean < 8") as caught:
        result = quintain.run({**ROLL, "expect": [{"that": "mean < 8"}]})
    assert caught[0].filename == __file__
    assert result.summary.height == 2


def test_other_threads_run_meanwhile_and_an_interrupt_keeps_the_work():
    def interrupt():
        eventually(lambda: has_saved_work("out"))
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        quintain.run("duel.toml", fights=1e11, out="out")
    assert os.listdir("out") == [".quintain"]
    assert has_saved_work("out")
    assert quintain.run("duel.toml", out="out", report=False).summary.equals(
        quintain.run("duel.toml").summary
    )
