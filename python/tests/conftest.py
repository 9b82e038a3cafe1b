"""What the tests share: a scratch folder, a duel, and the installed command."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("quintain")

# In seconds. It only ends a test that has hung.
PATIENCE = 120

DUEL = """
title = "Knight against thug"
fights = 2000

[rules]
combat = "d20"
health = "hit-points"
house = "house.rules"

[characters]
knight = { hit_points = 4, weapon = "1d8", skill = 5, ac = 14 }
thug = { hit_points = 3, weapon = "1d6", skill = 4, ac = 12 }

[fight]
a = "knight"
b = "thug"

[sweep]
"thug.hit_points" = "2..4"
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test runs in a folder of its own, with `duel.toml` and the rule file that it names."""
    monkeypatch.chdir(tmp_path)
    Path("duel.toml").write_text(DUEL)
    Path("house.rules").write_text("on round_end { me.hp -= 1 }\n")


def start(*arguments, program=COMMAND, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([program, *arguments], text=True, **(pipes | options))


def finish(process):
    """Its exit code, output and errors."""
    try:
        output, errors = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    return process.returncode, output, errors


def command(*arguments, **options):
    return finish(start(*arguments, **options))


def eventually(found):
    deadline = time.monotonic() + PATIENCE
    while not (value := found()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value


def has_saved_work(folder):
    return any(b"\n" in journal.read_bytes() for journal in Path(folder).glob(".quintain/*.journal"))


def table_files(folder):
    files = {path.name: path.read_bytes() for path in Path(folder).glob("*.parquet")}
    assert "summary.parquet" in files
    return files
