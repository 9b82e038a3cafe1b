"""Passes the engine's tasks to an executor, and its answers back. All scheduling is the executor's."""

import asyncio
import sys
import time
from contextlib import suppress
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any, Protocol

import quintain

from . import _native

_WAIT_SECONDS = 0.1
# So long without an answer, and Dask is asked whether it has any workers.
_SILENCE_SECONDS = 2.0
_FETCH_SECONDS = 1.0


class Executor(Protocol):
    """What `concurrent.futures.Executor` and `distributed.Client` have in common."""

    def submit(self, function: Any, /, *args: Any) -> Any: ...


def play(version: str, task: bytes) -> bytes:
    """Runs on a worker. It keeps its name and arguments in every release, so that any can refuse another."""
    if version != quintain.__version__:
        raise _native.Error(f"one of them has Quintain {quintain.__version__}, and this is {version}")
    return _native.play_task(task)


class Pool:
    """The engine calls this as `Workers`, from a thread of its own."""

    def __init__(self, executor: Executor) -> None:
        self._executor: Any = executor
        self._is_dask = hasattr(executor, "get_executor")
        self._out: set[Any] = set()
        self._done: SimpleQueue[Any] = SimpleQueue()
        self._patience = _FETCH_SECONDS
        self._heard = time.monotonic()
        self._has_told = False
        # A process pool forks at its first task, which is only safe before the engine's threads start.
        executor.submit(int)

    def exchange(self, tasks: list[bytes]) -> list[bytes]:
        for task in tasks:
            future = self._submit(task)
            self._out.add(future)
            future.add_done_callback(self._done.put)
        answers: list[bytes] = []
        with suppress(Empty):
            while len(answers) < 64:
                future = self._done.get(block=not (tasks or answers), timeout=_WAIT_SECONDS)
                answer = self._fetch(future)
                if answer is None:
                    self._done.put(future)
                    break
                answers.append(answer)
                self._out.remove(future)
        if answers:
            self._heard, self._has_told = time.monotonic(), False
        elif self._is_dask and time.monotonic() > self._heard + _SILENCE_SECONDS:
            self.tell_if_deserted()
        return answers

    def _fetch(self, future: Any) -> bytes | None:
        """Dask leaves an answer on its worker. If that has gone, it comes only when another has redone it."""
        try:
            answer: bytes = future.result(timeout=self._patience)
        except (TimeoutError, asyncio.TimeoutError):
            status = getattr(future, "status", "error")
            if status == "error":
                raise
            # One that is still there is only slow to arrive.
            self._patience = 2 * self._patience if status == "finished" else _FETCH_SECONDS
            return None
        return answer

    def tell_if_deserted(self) -> None:
        self._heard = time.monotonic()
        if not self._has_told and not self._executor.nthreads():
            print("The scheduler has no workers. Waiting for some; Ctrl-C stops.", file=sys.stderr)
            self._has_told = True

    def _submit(self, task: bytes) -> Any:
        if not self._is_dask:
            return self._executor.submit(play, _native.VERSION, task)

        # This travels whole, not by name: a Dask worker dies of a name that it cannot import.
        def fights(version: str, task: bytes) -> Any:
            return import_module("quintain._workers").play(version, task)

        # If pure, a task that failed before the cluster was mended would be answered with that failure.
        return self._executor.submit(fights, _native.VERSION, task, pure=False)

    def withdraw(self) -> None:
        unanswered, self._out, self._done = self._out, set(), SimpleQueue()
        if self._is_dask:
            self._executor.cancel(list(unanswered))
        else:
            for future in unanswered:
                future.cancel()


def connect(address: str) -> Pool:
    """For `quintain run --scheduler`."""
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    # A client that is given a malformed address takes a minute to close.
    get_address_host_port(address)
    client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    pool = Pool(client)
    pool.tell_if_deserted()
    return pool
