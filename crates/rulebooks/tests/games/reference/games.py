"""The built-in games, as far as the reference scenarios use them. Written to be plainly right, not quick."""

import functools
import itertools
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@functools.cache
def dice(notation: str) -> tuple[int, int]:
    count, sides = notation.split("d")
    return int(count), int(sides)


def pierce(blow: Iterable[int], soak: Iterable[int]) -> int:
    partners = itertools.chain(sorted(soak, reverse=True), itertools.repeat(0))
    pairs = zip(sorted(blow, reverse=True), partners, strict=False)
    return sum(die for die, partner in pairs if die > partner)


def pierced(weapon: str, bonus: int, armor: str) -> Counter[int]:
    """In how many ways each amount of damage comes up."""

    def throws(notation: str, bonus: int) -> Counter[tuple[int, ...]]:
        count, sides = dice(notation)
        faces = range(1 + bonus, sides + 1 + bonus)
        return Counter(tuple(sorted(throw)) for throw in itertools.product(faces, repeat=count))

    ways: Counter[int] = Counter()
    for (blow, m), (soak, n) in itertools.product(throws(weapon, bonus).items(), throws(armor, 0).items()):
        ways[pierce(blow, soak)] += m * n
    return ways


@dataclass(frozen=True)
class Rules:
    combat: str
    health: str
    fatigue: str = "none"
    shock: str = "none"


@dataclass(frozen=True)
class Stats:
    weapon: str
    armor: str = "0d6"
    bonus: int = 0
    skill: int = 0
    shield: int = 0
    reach: int = 0
    dodges: bool = False
    attacks: int = 1
    ac: int = 10
    initiative: int = 0
    hit_points: int = 20
    stamina: int = 0
    pain_threshold: int = 0
    wounds: int = 3
    threat: int = 15
    endurance: int = 12
    load: int = 0
    effort: int = 3


class Fighter:
    def __init__(self, stats: Stats) -> None:
        self.stats = stats
        self.hp, self.stamina, self.wounds = stats.hit_points, stats.stamina, 0
        self.breath, self.spent = 5 * stats.endurance, stats.endurance // 2
        self.standing, self.stunned = True, False

    def cost(self, actions: int) -> int:
        return actions * math.ceil(self.stats.load / 2)

    def level(self, spent: int) -> int:
        endurance = self.stats.endurance
        return min(7, 1 + spent // endurance) if spent >= endurance // 2 else 0

    def catch_breath(self) -> None:
        endurance, level = self.stats.endurance, self.level(self.spent)
        recovery = (endurance // 2, endurance // 4, 1, 0, 0, 0, 0, 0)[level]
        fatigue = (0, 1, 2, 4, 8, 16, 32, 64)[level]
        self.breath = min(5 * endurance, self.breath + recovery - fatigue)
        self.spent = endurance // 2
        self.standing = self.breath > 0


class Fight:
    def __init__(self, rules: Rules, a: list[Stats], b: list[Stats], luck: random.Random) -> None:
        self.rules, self.luck = rules, luck
        self.a, self.b = [Fighter(stats) for stats in a], [Fighter(stats) for stats in b]

    def roll(self, count: int, sides: int) -> list[int]:
        return [1 + int(sides * self.luck.random()) for _ in range(count)]

    def play(self, max_rounds: int) -> tuple[str, int]:
        """The outcome, and the round in which it came."""
        order = self.order()
        for number in range(1, max_rounds + 1):
            for fighter in order:
                self.turn(fighter)
                if outcome := self.outcome():
                    return outcome, number
            if self.rules.fatigue == "cardio":
                for fighter in order:
                    if fighter.standing:
                        fighter.catch_breath()
            if outcome := self.outcome():
                return outcome, number
            if self.rules.combat == "era":
                order = self.order()
        return "timeout", max_rounds

    def order(self) -> list[Fighter]:
        def initiative(fighter: Fighter) -> tuple[int, float]:
            stats = fighter.stats
            score = stats.reach if self.rules.combat == "era" else self.roll(1, 20)[0] + stats.initiative
            return score, self.luck.random()

        return sorted(self.a + self.b, key=initiative, reverse=True)

    def outcome(self) -> str | None:
        a, b = (any(fighter.standing for fighter in side) for side in (self.a, self.b))
        return None if a and b else "win_a" if a else "win_b" if b else "draw"

    def turn(self, me: Fighter) -> None:
        if me.stunned or not me.standing:
            me.stunned = False
            return
        for _ in range(me.stats.attacks):
            foe = next((foe for foe in (self.b if me in self.a else self.a) if foe.standing), None)
            is_winded = self.rules.fatigue == "cardio" and me.level(me.spent + me.cost(2)) > me.stats.effort
            if foe is None or is_winded:
                return
            blow = self.era_blow if self.rules.combat == "era" else self.d20_blow
            self.hurt(foe, blow(me, foe))

    def pay(self, fighter: Fighter, actions: int) -> int:
        """Gives the penalty that holds afterwards."""
        if self.rules.fatigue != "cardio":
            return 0
        fighter.spent += fighter.cost(actions)
        return min(0, 2 - fighter.level(fighter.spent))

    def era_blow(self, me: Fighter, foe: Fighter) -> int:
        penalty = self.pay(me, 2)
        guard = self.pay(foe, 2) if foe.stats.dodges else self.pay(foe, 1) + foe.stats.shield
        attack = sum(self.roll(2, 10)) + me.stats.skill + penalty
        if attack < sum(self.roll(2, 10)) + foe.stats.skill + guard - 5 * foe.stunned:
            return 0
        blow = [die + me.stats.bonus + penalty for die in self.roll(*dice(me.stats.weapon))]
        return pierce(blow, self.roll(*dice(foe.stats.armor)))

    def d20_blow(self, me: Fighter, foe: Fighter) -> int:
        (natural,), (count, sides) = self.roll(1, 20), dice(me.stats.weapon)
        if natural == 1 or (natural < 20 and natural + me.stats.skill < foe.stats.ac):
            return 0
        return max(0, sum(self.roll(2 * count if natural == 20 else count, sides)) + me.stats.bonus)

    def hurt(self, who: Fighter, damage: int) -> None:
        stats, health = who.stats, self.rules.health
        if health == "wounds":
            who.wounds += damage > 0
            who.standing = who.wounds < stats.wounds
            return
        borne = min(damage, stats.pain_threshold, who.stamina) if health == "pain-threshold" else 0
        lost = damage - borne
        who.stamina -= borne
        who.hp -= lost
        who.standing = who.hp > 0 and not (health == "sudden-death" and damage >= stats.threat)
        must_save = self.rules.shock == "trauma" and who.standing and 3 * lost >= stats.hit_points
        if must_save and sum(self.roll(2, 10)) > stats.endurance:
            who.stunned = True
            who.standing = 3 * lost < 2 * stats.hit_points


def muscle(pace: str, encumbrance: float, slope: float, health: float, dt: float) -> Iterator[float]:
    """Strength at each step, with the constants at their defaults. On an even slope the rise is constant."""
    burn, recovery = 0.03, 0.01
    mass, most, least = 1 + encumbrance, math.sqrt(health), (encumbrance / 2) ** 2
    rise, flat = math.sin(math.radians(slope)), math.cos(math.radians(slope))
    climb = min(1.5, 1 / (flat + 6 * max(0, rise)))
    strength = most
    while True:
        yield strength
        free, speed, work = max(0, strength - least), 0.0, 0.0
        if pace == "walk":
            speed = climb * 0.25 * (free / mass) ** (1 / 3)
            work = 16 * mass * (speed * flat) ** 3
        elif pace == "run":
            speed = climb * free / mass
            work = mass * speed * flat
        change = recovery * (most - strength) - burn * (least + work + 6 * mass * max(0, speed * rise))
        strength = min(most, max(0, strength + dt * change))


def taxed_power(income: float, upkeep: float) -> Iterator[float]:
    power = 0.0
    while True:
        yield power
        power += income * (1 - min(1, upkeep * power))
