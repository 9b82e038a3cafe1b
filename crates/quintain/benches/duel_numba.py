"""The duel in Numba. Usage: duel_numba.py FIGHTS THREADS. Prints JSON; the time leaves out compiling."""

import json
import sys
import time

import numba
import numpy as np
from duel_python import EFFORT, ENDURANCE, FATIGUE, MAX_ROUNDS, PENALTY, RECOVERY
from duel_python import level as plain_level
from numpy.typing import NDArray

Grid = NDArray[np.int64]

HP, STAMINA, BREATH, SPENT, STUNNED, HIT_POINTS, THRESHOLD, WEAPON, ARMOR, COST, SKILL = range(11)
FRESH = (5 * ENDURANCE, ENDURANCE // 2, 0)
FIGHTERS = np.array([[21, 30, *FRESH, 21, 5, 10, 8, 7, 0], [22, 16, *FRESH, 22, 3, 8, 6, 5, 1]])
TASKS = 100

level = numba.njit(plain_level)


@numba.njit
def two_dice(sides: int) -> tuple[int, int]:
    first, second = int(np.random.random() * sides) + 1, int(np.random.random() * sides) + 1
    return max(first, second), min(first, second)


@numba.njit
def check() -> int:
    high, low = two_dice(10)
    return high + low


@numba.njit(inline="always")
def attack(state: Grid, me: int, foe: int) -> bool:
    """Whether the foe falls."""
    state[me, SPENT] += 2 * state[me, COST]
    state[foe, SPENT] += state[foe, COST]
    penalty = PENALTY[level(state[me, SPENT])]
    defence = state[foe, SKILL] + PENALTY[level(state[foe, SPENT])] - 5 * state[foe, STUNNED]
    if check() + state[me, SKILL] + penalty < check() + defence:
        return False
    high, low = two_dice(state[me, WEAPON])
    high_soak, low_soak = two_dice(state[foe, ARMOR])
    damage = (high + penalty) * (high + penalty > high_soak) + (low + penalty) * (low + penalty > low_soak)
    soaked = min(damage, state[foe, THRESHOLD], state[foe, STAMINA])
    lost = damage - soaked
    state[foe, STAMINA] -= soaked
    state[foe, HP] -= lost
    if state[foe, HP] <= 0:
        return True
    if 3 * lost >= state[foe, HIT_POINTS] and check() > ENDURANCE:
        state[foe, STUNNED] = 1
        return 3 * lost >= 2 * state[foe, HIT_POINTS]
    return False


@numba.njit
def fight(state: Grid) -> tuple[bool, int]:
    for number in range(1, MAX_ROUNDS + 1):
        first = int(np.random.random() < 0.5)
        for me in (first, 1 - first):
            if state[me, STUNNED]:
                state[me, STUNNED] = 0
                continue
            for _ in range(2):
                if level(state[me, SPENT] + 2 * state[me, COST]) > EFFORT:
                    break
                if attack(state, me, 1 - me):
                    return me == 0, number
        for who in range(2):
            reached = level(state[who, SPENT])
            state[who, BREATH] = min(5 * ENDURANCE, state[who, BREATH] + RECOVERY[reached] - FATIGUE[reached])
            state[who, SPENT] = ENDURANCE // 2
        if state[0, BREATH] <= 0 or state[1, BREATH] <= 0:
            return state[0, BREATH] > 0, number
    return False, MAX_ROUNDS


@numba.njit(parallel=True)
def play(fighters: Grid, fights_per_task: int) -> tuple[int, int]:
    wins = rounds = 0
    for task in numba.prange(TASKS):
        np.random.seed(task)
        state = fighters.copy()
        for _ in range(fights_per_task):
            for who in range(2):
                for track in range(HIT_POINTS):
                    state[who, track] = fighters[who, track]
            won, length = fight(state)
            wins += won
            rounds += length
    return wins, rounds


def main() -> None:
    fights = int(sys.argv[1]) // TASKS * TASKS
    numba.set_num_threads(int(sys.argv[2]))
    play(FIGHTERS, 1)
    began = time.perf_counter()
    wins, rounds = play(FIGHTERS, fights // TASKS)
    seconds = time.perf_counter() - began
    print(
        json.dumps(
            {"fights": fights, "win_a": wins / fights, "rounds_mean": rounds / fights, "seconds": seconds}
        )
    )


if __name__ == "__main__":
    main()
