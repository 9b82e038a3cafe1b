"""A Monte Carlo balance toolkit for tabletop game designers.

`roll` gives the odds of a dice expression, `run` runs a scenario, and `load` opens a result folder.
"""

from importlib import import_module

from . import _native
from ._native import Error

# The `quintain` command starts here too, so nothing slow is imported until it is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._figure import Figure
    from ._result import Result, load
    from ._roll import Distribution, roll
    from ._run import run
else:
    _HOMES = {
        "Distribution": "._roll",
        "Figure": "._figure",
        "Result": "._result",
        "load": "._result",
        "roll": "._roll",
        "run": "._run",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'quintain' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


__all__ = ["Distribution", "Error", "Figure", "Result", "load", "roll", "run"]
__version__: str = _native.VERSION
