"""A real cluster of worker processes, which listens on this machine's loopback address only."""

import os
import signal
import socket
import sys
from pathlib import Path

import psutil
import pytest
import quintain
from conftest import COMMAND, ROOT, command, eventually, finish, has_saved_work, start, table_files
from distributed import Client, LocalCluster
from quintain._workers import Pool

LOOPBACK = "127.0.0.1"
PLAIN_PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug/quintain"
# Enough for several tasks in each cell.
FIGHTS = 150_000
RUN = ("run", "duel.toml", "--no-report")


def loopback_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
    )


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Its workers start in an empty folder, where no path of a test's leads anywhere."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        cluster = loopback_cluster(3)
    with cluster, Client(cluster) as client:
        yield client


def local_tables(**options):
    quintain.run("duel.toml", out="here", report=False, **options)
    return table_files("here")


def test_the_cluster_is_three_processes_that_only_this_machine_can_reach(client):
    workers = set(client.run(os.getpid).values())
    assert len(workers - {os.getpid()}) == 3
    sockets = [found for pid in [os.getpid(), *workers] for found in psutil.Process(pid).net_connections()]
    assert {found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN} == {LOOPBACK}


def test_its_tables_are_a_local_runs(client):
    assert not any(client.run(os.path.exists, "house.rules").values())
    quintain.run("duel.toml", fights=FIGHTS, executor=client, out="there", report=False)
    assert table_files("there") == local_tables(fights=FIGHTS)


def test_a_worker_with_another_version_is_refused(client):
    client.run(lambda: setattr(quintain, "__version__", "0.0.1"))
    try:
        with pytest.raises(quintain.Error, match=r"one of them has Quintain 0\.0\.1"):
            quintain.run("duel.toml", executor=client, out="there")
    finally:
        client.run(lambda version: setattr(quintain, "__version__", version), quintain.__version__)
    assert not has_saved_work("there")


def test_a_worker_without_the_package_is_an_error_and_lives_on(client):
    workers = client.run(os.getpid)
    client.run(lambda: sys.modules.update({"quintain._workers": None}))
    try:
        with pytest.raises(quintain.Error, match="ModuleNotFoundError"):
            quintain.run("duel.toml", executor=client)
    finally:
        client.run(lambda: sys.modules.pop("quintain._workers"))
    assert client.run(os.getpid) == workers


@pytest.mark.parametrize("program", [COMMAND, PLAIN_PROGRAM], ids=["from pip", "from cargo"])
def test_the_command_takes_the_schedulers_address(client, program):
    Path("quintain.py").write_text("raise SystemExit('a module in the current folder was run')")
    tasks_before = client.cluster.scheduler.n_tasks
    path = {"PATH": str(COMMAND.parent)}
    arguments = (*RUN, "--out", "there", "--scheduler", client.scheduler.address)
    code, output, errors = command(*arguments, program=program, env=os.environ | path)
    assert (code, errors) == (0, "")
    assert "Played 6,000 fights." in output
    assert client.cluster.scheduler.n_tasks > tasks_before
    assert table_files("there") == local_tables()


def test_without_the_package_the_plain_program_says_what_to_install(client):
    arguments = (*RUN, "--scheduler", client.scheduler.address)
    code, _, errors = command(*arguments, program=PLAIN_PROGRAM, env={"PATH": ""})
    assert code == 2
    assert 'pip install ".[dask]"' in errors


def test_an_address_where_no_scheduler_listens_is_an_error():
    with socket.socket() as silent:
        silent.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{silent.getsockname()[1]}"
        impatient = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
        code, _, errors = command(*RUN, "--scheduler", address, env=impatient)
    assert code == 2
    assert errors.startswith(f"error: cannot use the Dask scheduler at {address}")


def test_a_malformed_address_is_an_error():
    code, _, errors = command(*RUN, "--scheduler", f"udp://{LOOPBACK}:none")
    assert code == 2
    assert "unknown address scheme" in errors
    assert "Traceback" not in errors


def test_ctrl_c_withdraws_the_tasks_and_keeps_the_answers(client):
    arguments = (*RUN, "--out", "there", "--fights", "2e7", "--scheduler", client.scheduler.address)
    process = start(*arguments)
    eventually(lambda: has_saved_work("there"))
    process.send_signal(signal.SIGINT)
    assert finish(process) == (130, "", "interrupted: the same command carries on from here\n")
    eventually(lambda: not client.cluster.scheduler.tasks)


def test_a_worker_killed_midway_changes_nothing(client):
    obituary = Path("obituary").absolute()

    def die_once(function, *args):
        answer = function(*args)
        if not obituary.exists():
            obituary.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return answer

    class Sabotaged:
        submitted = 0

        def submit(self, function, *args):
            self.submitted += 1
            call = (die_once, function) if self.submitted == 6 else (function,)
            return client.submit(*call, *args, pure=False)

    workers = set(client.run(os.getpid).values())
    quintain.run("duel.toml", fights=FIGHTS, executor=Sabotaged(), out="there", report=False)
    assert int(obituary.read_text()) in workers
    assert table_files("there") == local_tables(fights=FIGHTS)


def test_an_answer_that_left_with_the_last_worker_does_not_block_and_comes_with_the_next(capsys):
    with loopback_cluster(1) as cluster, Client(cluster, set_as_default=False) as client:
        pool = Pool(client)
        future = client.submit(bytes.upper, b"answer")
        eventually(future.done)
        pool._out.add(future)
        pool._done.put(future)
        cluster.scale(0)
        eventually(lambda: not client.nthreads())

        eventually(lambda: not pool.exchange([]) and "no workers" in capsys.readouterr().err)
        cluster.scale(1)
        eventually(lambda: pool.exchange([]) == [b"ANSWER"])
