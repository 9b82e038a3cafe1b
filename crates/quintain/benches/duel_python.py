"""The duel in plain Python. Usage: duel_python.py FIGHTS. Prints its answer and time as JSON."""

import json
import random
import sys
import time
from dataclasses import dataclass

ENDURANCE = 12
EFFORT = 3
MAX_ROUNDS = 100
FATIGUE = (0, 1, 2, 4, 8, 16, 32, 64)
RECOVERY = (ENDURANCE // 2, ENDURANCE // 4, 1, 0, 0, 0, 0, 0)
PENALTY = (0, 0, 0, -1, -2, -3, -4, -5)


def die(sides: int) -> int:
    return int(random.random() * sides) + 1


def level(spent: int) -> int:
    return int(spent >= ENDURANCE // 2) if spent < ENDURANCE else min(7, spent // ENDURANCE + 1)


@dataclass(slots=True)
class Fighter:
    """Both fighters have two weapon dice, two armour dice and two attacks."""

    hit_points: int
    stamina: int
    pain_threshold: int
    weapon: int
    armor: int
    point_cost: int
    skill: int
    lost: int = 0
    breath: int = 5 * ENDURANCE
    spent: int = ENDURANCE // 2
    stunned: bool = False
    down: bool = False

    def exert(self, points: int) -> int:
        self.spent += points * self.point_cost
        return PENALTY[level(self.spent)]

    def take_turn(self, foe: "Fighter") -> None:
        if self.stunned:
            self.stunned = False
            return
        for _ in range(2):
            if foe.down or level(self.spent + 2 * self.point_cost) > EFFORT:
                return
            penalty = self.exert(2)
            defence = foe.skill + foe.exert(1) - 5 * foe.stunned
            if die(10) + die(10) + self.skill + penalty >= die(10) + die(10) + defence:
                blow = sorted((die(self.weapon) + penalty, die(self.weapon) + penalty))
                soak = sorted((die(foe.armor), die(foe.armor)))
                foe.hurt(sum(face for face, partner in zip(blow, soak, strict=False) if face > partner))

    def hurt(self, damage: int) -> None:
        soaked = min(damage, self.pain_threshold, self.stamina)
        cost = damage - soaked
        self.stamina -= soaked
        self.lost += cost
        if self.lost >= self.hit_points:
            self.down = True
        elif 3 * cost >= self.hit_points and die(10) + die(10) > ENDURANCE:
            self.stunned = True
            self.down = 3 * cost >= 2 * self.hit_points

    def end_round(self) -> None:
        reached = level(self.spent)
        self.breath = min(5 * ENDURANCE, self.breath + RECOVERY[reached] - FATIGUE[reached])
        self.spent = ENDURANCE // 2
        self.down = self.breath <= 0


def fight() -> tuple[bool, int]:
    """Whether the fighter beats the rogue, and in how many rounds the fight ends."""
    a, b = Fighter(21, 30, 5, 10, 8, 7, 0), Fighter(22, 16, 3, 8, 6, 5, 1)
    for number in range(1, MAX_ROUNDS + 1):
        for me, foe in ((a, b), (b, a)) if random.random() < 0.5 else ((b, a), (a, b)):
            me.take_turn(foe)
            if foe.down:
                return me is a, number
        a.end_round()
        b.end_round()
        if a.down or b.down:
            return not a.down, number
    return False, MAX_ROUNDS


def main() -> None:
    fights = int(sys.argv[1])
    random.seed(1)
    began = time.perf_counter()
    wins, rounds = map(sum, zip(*(fight() for _ in range(fights)), strict=True))
    seconds = time.perf_counter() - began
    print(
        json.dumps(
            {"fights": fights, "win_a": wins / fights, "rounds_mean": rounds / fights, "seconds": seconds}
        )
    )


if __name__ == "__main__":
    main()
