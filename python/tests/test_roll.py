from collections import Counter
from itertools import product
from pathlib import Path

import polars as pl
import pytest
import quintain
from conftest import command


def test_pierce_agrees_with_listing_every_roll():
    damage = Counter(
        sum(face for face, partner in zip(sorted(dice[:2]), sorted(dice[2:]), strict=True) if face > partner)
        for dice in product(range(1, 11), range(1, 11), range(1, 9), range(1, 9))
    )
    odds = quintain.roll("pierce(2d10, 2d8)")
    chances = dict(odds.outcomes.select("value", "p").iter_rows())
    assert chances == pytest.approx({value: ways / 6400 for value, ways in damage.items()})
    assert odds.mean == pytest.approx(sum(value * ways for value, ways in damage.items()) / 6400)
    assert odds.outcomes["at_least"][1] == pytest.approx(1 - damage[0] / 6400)
    assert repr(odds).startswith("<Distribution of pierce(2d10, 2d8): mean 7.974")
    assert odds.method == "exact"


def test_words_are_labels_and_the_columns_keep_their_types():
    odds = quintain.roll('if d4 > 1 then "hit" else "miss"')
    assert dict(odds.outcomes.select("label", "p").iter_rows()) == {"hit": 0.75, "miss": 0.25}
    assert odds.mean is None
    assert odds.outcomes.schema == quintain.roll("d4").outcomes.schema
    assert quintain.roll("d4 / 2").outcomes.schema["value"] == pl.Float64


@pytest.mark.parametrize("expression", ["2d", "4d6r1", "1 / 0", ""])
def test_a_mistake_raises_what_the_command_prints(expression):
    with pytest.raises(quintain.Error) as raised:
        quintain.roll(expression)
    assert (raised.value.exit_code, "", f"{raised.value}\n") == command("roll", expression)


@pytest.mark.parametrize("name", ["odds.png", "odds.SVG"])
def test_the_figure_is_the_one_that_the_command_draws(name):
    quintain.roll("3d6").figure.save(name)
    assert command("roll", "3d6", "--plot", f"drawn-{name}")[0] == 0
    assert Path(name).read_bytes() == Path(f"drawn-{name}").read_bytes()


def test_a_figure_is_not_saved_under_another_formats_name():
    with pytest.raises(quintain.Error, match=r"\.png or \.svg"):
        quintain.roll("d6").figure.save("odds.jpg")
