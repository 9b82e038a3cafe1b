"""Python's values as the engine takes them, refused in the manner of the command line."""

import json
import os
from collections.abc import Mapping
from numbers import Real

from ._native import Error

LARGEST = 2**63 - 1
# No sweep has more cells.
MOST_ENTRIES = 1_000_000


def refusal(cause: str, remedy: str, exit_code: int = 2) -> Error:
    error = Error(f"error: {cause}\n  = help: {remedy}")
    error.exit_code = exit_code
    return error


def whole(name: str, given: object, least: int, most: int = LARGEST) -> int:
    """A count, which may be written as 2e5."""
    if isinstance(given, Real) and not isinstance(given, bool):
        number: float = given  # type: ignore[assignment]
        if least <= number <= most and number == int(number):
            return int(number)
    bounds = f"of {least} or more" if most == LARGEST else f"from {least} to {most:,}"
    raise refusal(f"`{name}` cannot be {given!r}", f"give a whole number {bounds}")


def whole_or_none(name: str, given: object, least: int, most: int = LARGEST) -> int | None:
    return None if given is None else whole(name, given, least, most)


def truth(name: str, given: object) -> bool:
    if given not in (True, False):
        raise refusal(f"`{name}` cannot be {given!r}", "give True or False")
    return bool(given)


def as_json(scenario: Mapping[str, object]) -> str:
    return json.dumps(_plain(scenario, ()))


def as_overrides(changes: Mapping[str, object]) -> list[str]:
    """Each as `--set` takes it."""
    if not isinstance(changes, Mapping):
        raise refusal(f"`set` cannot be {changes!r}", 'give a dictionary, as in set={"rogue.skill": 2}')
    plain = {key: _plain(value, (str(key),)) for key, value in changes.items()}
    return [f"{key}={value if isinstance(value, str) else _as_toml(value)}" for key, value in plain.items()]


def _as_toml(value: object) -> str:
    # With this separator, JSON is how TOML writes a value on one line.
    return json.dumps(value, separators=(", ", " = "), ensure_ascii=False)


def _plain(value: object, keys: tuple[str, ...]) -> object:
    """Turns ranges, paths, NumPy's arrays and numbers and polars' columns into what TOML has."""
    if len(keys) > 40:
        raise refusal(f"`{keys[0]}` nests too deeply", "check that nothing in it contains itself")
    for convert in ("tolist", "to_list"):
        if hasattr(value, convert):
            return _plain(getattr(value, convert)(), keys)
    match value:
        case str():
            return value
        case int() | float() if abs(value) <= LARGEST:
            return value
        case os.PathLike():
            return os.fsdecode(value)
        case Mapping():
            return {str(key): _plain(inner, (*keys, str(key))) for key, inner in value.items()}
        case list() | tuple() | range() if not value[MOST_ENTRIES:]:
            return [_plain(inner, (*keys, str(place))) for place, inner in enumerate(value)]
        case list() | tuple() | range():
            raise refusal(f"`{'.'.join(keys)}` has over {MOST_ENTRIES:,} entries", "give fewer")
    raise refusal(
        f"`{'.'.join(keys)}` cannot be {value!r}",
        "give a number of at most 18 digits, a text, a list or a dictionary, or leave the key out",
    )
