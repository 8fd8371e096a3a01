"""Competent bar players, four of whom change as the evening goes on. Bots may be tuned on these.

Each plugs into the arena: ``shaizhong arena shark benchmarks/changing_styles.py:Drifter``.
"""

from dataclasses import dataclass, replace
from random import Random

from shaizhong import Action, Call
from shaizhong.bots import Memory
from shaizhong.games import DaHuaView, Move
from shaizhong.notation import Record, Round, replay


@dataclass(frozen=True)
class Manner:
    """How a regular plays this round. Amounts are in dice, and the rest are chances."""

    #: What it adds for a player who has named a face.
    credit: float = 0.6
    #: It opens when the last call's room, plus half of its own raise's, is below this.
    opens_below: float = -0.9
    #: Its leaning toward the last face.
    lean: float = 0.3
    #: The spread of its errors.
    noise: float = 0.35
    lie: float = 0.2
    jump: float = 0.15
    zhai: float = 0.15
    pi: float = 0.3


class Regular:
    """Guesses each face's count, and makes the raise with most room under its guess."""

    usual = Manner()

    def manner(self, view: DaHuaView, memory: Memory) -> Manner:
        return self.usual

    def credits(self, manner: Manner, memory: Memory) -> list[float]:
        """For each seat."""
        return [manner.credit] * len(memory.players)

    def choose(self, view: DaHuaView, rng: Random) -> Move | None:
        strangers = Memory([str(seat) for seat in range(view.players)])
        return self.choose_with_memory(view, rng, strangers)

    def choose_with_memory(self, view: DaHuaView, rng: Random, memory: Memory) -> Move | None:
        legal, last = view.legal_moves, view.calling.last
        if not legal:
            return None
        if view.shaking:
            return Action.ROLL if Action.ROLL in legal else Action.KEEP
        manner = self.manner(view, memory)
        guess = Guess(view, self.credits(manner, memory))
        if last and view.calling.challenger is not None:
            ahead = guess.room(last) * (1 if view.seat == view.calling.caller else -1)
            return Action.GIVE_UP if ahead < -2 else Action.OPEN
        if last and view.seat != view.calling.turn:
            is_absurd = guess.room(last) < -3 and Action.OPEN in legal
            return Action.OPEN if is_absurd and rng.random() < manner.pi else None
        call = best_raise(view, guess, manner, rng)
        if last is None or (call and guess.held(last) >= last.quantity):
            return call
        margin = guess.room(last) + rng.gauss(0, manner.noise)
        if call and margin + guess.room(call) / 2 >= manner.opens_below:
            return call
        doubles = Action.PI in legal and margin < -1.5 and rng.random() < manner.pi
        return Action.PI if doubles else Action.OPEN


class Guess:
    """One's own dice, a fair part of the others, and something for each who has named the face."""

    def __init__(self, view: DaHuaView, credits: list[float]) -> None:
        self._view = view
        cups = view.rules.dice_per_seat(view.players)
        self._unseen = sum(cups) - len(view.dice)
        named = {(seat, move.face) for seat, move in view.history if isinstance(move, Call)}
        self._told = [0.0] * 7
        for seat, face in sorted(named):
            if seat != view.seat:
                self._told[face] += credits[seat] * cups[seat] / 5

    def held(self, call: Call) -> int:
        return self._view.rules.count(self._view.dice, call)

    def room(self, call: Call) -> float:
        rules = self._view.rules
        sides_that_count = 1 + (rules.is_wild(call) and call.face != 1)
        others = self._unseen * sides_that_count / rules.sides + self._told[call.face]
        return self.held(call) + others - call.quantity


def best_raise(view: DaHuaView, guess: Guess, manner: Manner, rng: Random) -> Call | None:
    last, lowest = view.calling.last, {}
    for call in view.calling.legal_calls:
        lowest.setdefault((call.face, call.zhai), call)
    if not lowest:
        return None
    raises = list(lowest.values())
    if not (last and last.zhai) and rng.random() >= manner.zhai:
        raises = [call for call in raises if not call.zhai] or raises
    if rng.random() < manner.lie:
        lies = [call for call in raises if guess.held(call) <= 1 and guess.room(call) > -0.5]
        if lies:
            return rng.choice(lies)

    def appeal(call: Call) -> float:
        follows = last is not None and call.face == last.face
        return guess.room(call) + manner.lean * follows + rng.gauss(0, manner.noise)

    call = max(raises, key=appeal)
    if rng.random() < manner.jump:
        higher = Call(call.quantity + max(int(guess.room(call) - 0.5), 0), call.face, call.zhai)
        return higher if higher in view.calling.legal_calls else call
    return call


def shown_dice(round_: Round) -> dict[int, tuple[int, ...]]:
    rolls = {entry.seat: entry.dice for entry in round_.entries if entry.move is Action.ROLL}
    return {seat: dice for seat, dice in rolls.items() if dice}


def note_losses(since: dict[str, int], round_: Round) -> dict[str, int]:
    """How many rounds each player has sat through since their last loss."""
    scores = replay(Record((round_,))).games[0].scores
    losers = {name: 0 for name, score in zip(round_.players, scores, strict=True) if score.lost}
    return {name: rounds + 1 for name, rounds in since.items()} | losers


def note_honesty(surplus: dict[str, float], round_: Round) -> dict[str, float]:
    """A running mean of the dice above par that each player held of the faces that they named."""
    surplus, cups = dict(surplus), shown_dice(round_)
    for entry in round_.entries:
        if isinstance(call := entry.move, Call) and entry.seat in cups:
            name, dice = round_.players[entry.seat], cups[entry.seat]
            par = len(dice) / (3 if round_.rules.is_wild(call) and call.face != 1 else 6)
            over = round_.rules.count(dice, call) - par
            surplus[name] = 0.88 * surplus.get(name, Manner.credit) + 0.12 * over
    return surplus


class Bookkeeper(Regular):
    """Steady: careful and mostly honest."""

    usual = Manner(opens_below=-0.7, lean=0.1, noise=0.25, lie=0.15, jump=0.1, zhai=0.1, pi=0.15)


class Needler(Regular):
    """Steady: follows the last face, lies and jumps often, and is quick to open."""

    usual = Manner(credit=0.45, opens_below=-0.6, lean=0.6, lie=0.3, jump=0.35, zhai=0.3, pi=0.6)


class Drifter(Regular):
    """Starts sober, and grows wilder over fifty rounds."""

    def manner(self, view: DaHuaView, memory: Memory) -> Manner:
        late = min(len(memory.rounds) / 50, 1)
        return Manner(
            opens_below=-1 + 0.5 * late,
            noise=0.2 + 0.4 * late,
            lie=0.05 + 0.45 * late,
            jump=0.05 + 0.45 * late,
            zhai=0.05 + 0.3 * late,
            pi=0.1 + 0.6 * late,
        )


class SoreLoser(Regular):
    """Reckless for two rounds after a loss."""

    usual = Manner(noise=0.3, lie=0.1, jump=0.1)

    def manner(self, view: DaHuaView, memory: Memory) -> Manner:
        if memory.fold(note_losses, {}).get(memory.players[view.seat], 2) >= 2:
            return self.usual
        return Manner(credit=0.3, opens_below=-0.4, noise=0.45, lie=0.45, jump=0.45, pi=0.8)


def note_spell(lying: dict[str, bool], round_: Round) -> dict[str, bool]:
    """A spell ends one round in eight. The dice decide when, so that nothing need be stored."""
    chance = Random(str(shown_dice(round_)))
    return {name: lying.get(name, False) ^ (chance.random() < 1 / 8) for name in round_.players}


class Switcher(Regular):
    """Has honest spells and lying spells."""

    def manner(self, view: DaHuaView, memory: Memory) -> Manner:
        is_lying = memory.fold(note_spell, {}).get(memory.players[view.seat], False)
        return replace(self.usual, lie=0.7 if is_lying else 0.03)


class Learner(Regular):
    """Believes each player as far as that player's shown calls have deserved."""

    usual = Manner(noise=0.3)

    def credits(self, manner: Manner, memory: Memory) -> list[float]:
        surplus = memory.fold(note_honesty, {})
        return [surplus.get(name, manner.credit) for name in memory.players]


STYLES = (Bookkeeper, Needler, Drifter, SoreLoser, Switcher, Learner)
