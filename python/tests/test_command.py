"""The `quintain` command that pip installs."""

import os
import pty
import signal
import sys
from importlib.metadata import version
from pathlib import Path

import quintain
from conftest import command, eventually, finish, has_saved_work, start


def test_it_has_the_packages_version_and_also_runs_as_a_module():
    expected = (0, f"quintain {version('quintain')}\n", "")
    assert command("--version") == command("-m", "quintain", "--version", program=sys.executable) == expected
    assert quintain.__version__ == version("quintain")


def test_it_starts_without_importing_polars():
    _, _, imports = command("roll", "2d6", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "quintain._native" in imports
    assert "polars" not in imports


def test_its_exit_codes_tell_failures_apart():
    Path("hope.toml").write_text('roll.expression = "d6"\nexpect = [{ that = "mean > 4" }]\n')
    lines = ["run duel.toml", "run hope.toml", "run missing.toml", "dance", "run duel.toml --out duel.toml"]
    assert [command(*line.split(), "--no-report")[0] for line in lines] == [0, 1, 2, 2, 3]


def test_a_file_name_need_not_be_valid_text():
    code, _, errors = command("run", b"\xff.toml")
    assert (code, errors[:6]) == (2, "error:")


def test_ctrl_c_exits_130_without_a_traceback():
    process = start("run", "duel.toml", "--fights", "1e11", "--out", "out")
    eventually(lambda: has_saved_work("out"))
    process.send_signal(signal.SIGINT)
    assert finish(process) == (130, "", "interrupted: the same command carries on from here\n")


def test_ctrl_c_ends_a_command_that_has_no_work_to_save():
    os.mkfifo("slow.toml")
    process = start("trace", "slow.toml")
    # This waits until the command is reading the other end.
    with open("slow.toml", "w"):
        process.send_signal(signal.SIGINT)
        assert finish(process) == (-signal.SIGINT, "", "")


def test_a_script_shows_progress_on_a_terminal():
    screen, terminal = pty.openpty()
    script = "import quintain; quintain.run('duel.toml', fights=1e11)"
    process = start("-c", script, program=sys.executable, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    os.close(terminal)
    shown = b""
    while b"fights/s" not in shown:
        shown += os.read(screen, 4096)
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] == -signal.SIGINT
    os.close(screen)


def test_the_stubs_match_the_extension():
    assert command("-m", "mypy.stubtest", "quintain._native", program=sys.executable)[1].startswith("Success")
