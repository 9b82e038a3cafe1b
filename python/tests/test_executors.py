"""Whatever an executor does with the tasks, the tables are those of a local run."""

import multiprocessing
import random
import threading
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
import quintain
from conftest import ROOT, table_files


class Reluctant(Executor):
    """Answers out of order, and breaks down after so many tasks."""

    def __init__(self, limit=None):
        self.limit, self.tasks, self.luck = limit, 0, random.Random(1)

    def submit(self, function, *args):
        future = Future()
        self.tasks += bool(args)
        if self.limit is not None and self.tasks > self.limit:
            threading.Timer(1, future.set_exception, [OSError("the power is off")]).start()
        else:
            threading.Timer(self.luck.random() / 5, future.set_result, [function(*args)]).start()
        future.set_running_or_notify_cancel()
        return future


def assert_as_if_local(scenario, executor, **options):
    quintain.run(scenario, executor=executor, out="there", report=False, **options)
    quintain.run(scenario, out="here", report=False, **options)
    assert table_files("there") == table_files("here")


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_pool_started_in_any_way(method):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert_as_if_local("duel.toml", pool, fights=30_000)


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        ("duel.toml", {"exact": True}),
        ("duel.toml", {"set": {"precision": 0.01}}),
        (ROOT / "scenarios/soak/paired-vs-summed.toml", {}),
        (ROOT / "scenarios/growth/retraining.toml", {"fights": 200_000}),
        (ROOT / "scenarios/balance/rock-paper-scissors.toml", {"fights": 500}),
        (ROOT / "scenarios/balance/fair-fight.toml", {"fights": 2000}),
        (ROOT / "scenarios/balance/worth-of-plus-one.toml", {"fights": 500}),
    ],
    ids=["exact", "precision", "roll", "timeline without luck", "tournament", "tune", "worth"],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_kind_of_study(scenario, options):
    with ThreadPoolExecutor(2) as pool:
        assert_as_if_local(scenario, pool, **options)


def test_answers_may_come_in_any_order_and_only_missing_fights_are_sent():
    sent = []
    for fights in (140_000, 140_000, 140_001):
        executor = Reluctant()
        assert_as_if_local("duel.toml", executor, fights=fights)
        sent.append(executor.tasks)
    assert sent[0] > 3
    assert sent[1:] == [0, 1]


def test_work_done_before_a_breakdown_is_kept():
    with pytest.raises(quintain.Error, match="the power is off"):
        quintain.run("duel.toml", executor=Reluctant(limit=1), fights=70_000, out="there")
    second, fresh = Reluctant(), Reluctant()
    assert_as_if_local("duel.toml", second, fights=70_000)
    quintain.run("duel.toml", executor=fresh, fights=70_000)
    assert 0 < second.tasks < fresh.tasks


def test_a_fault_in_the_rules_has_the_message_of_a_local_run():
    Path("house.rules").write_text("on turn { me.hp -= 1 // (round - 2) }\n")
    messages = []
    for executor in (None, Reluctant()):
        with pytest.raises(quintain.Error, match=r"house\.rules:1") as raised:
            quintain.run(Path("duel.toml").absolute(), executor=executor)
        messages.append(str(raised.value))
    assert messages[0] == messages[1]
