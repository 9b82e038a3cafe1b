"""The progress bar in a notebook. In a terminal, the engine draws its own."""

import sys
import time
from typing import Any

_QUIET_SECONDS = 0.5


class NotebookBar:
    """Appears when a run has lasted a moment, and leaves nothing behind."""

    def __init__(self) -> None:
        ipython = sys.modules.get("IPython")
        is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
        self._display = sys.modules["IPython.display"].display if is_notebook else None
        self._handle: Any = None
        self._due = time.monotonic() + _QUIET_SECONDS

    def show(self, done: float) -> None:
        if self._display is None or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _QUIET_SECONDS / 2
        percent = f"{int(done * 100)}%"
        bar = {"text/html": f'<progress value="{done:.4f}"></progress> {percent}', "text/plain": percent}
        if self._handle is None:
            self._handle = self._display(bar, raw=True, display_id=True)
        else:
            self._handle.update(bar, raw=True)

    def close(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/plain": ""}, raw=True)
