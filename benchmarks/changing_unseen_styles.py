"""Bar players who change, kept out of all fitting and tuning of the bots and the coach.

They share no code with ``changing_styles.py``. Change neither these nor a bot to suit the other.
"""

from random import Random
from typing import NamedTuple
from zlib import crc32

from shaizhong import Action, Call
from shaizhong.bots import Memory
from shaizhong.games import DaHuaView, Move
from shaizhong.notation import Record, Round, replay


class Mood(NamedTuple):
    #: The chance that it pictures an extra die in the cup of somebody who named the face.
    faith: float = 0.7
    #: The chance that it lets a call pass that is just one die over its picture.
    patience: float = 0.3
    #: The share of rounds in which it plays as if it held a face that it lacks.
    acting: float = 0.2
    #: The chance that it goes straight to one under its picture.
    haste: float = 0.15
    #: The chance that it thinks of zhai, holding a pair or better.
    purity: float = 0.2
    #: The chance that it cuts in on, or doubles, a call far over its picture.
    temper: float = 0.3


class Patron:
    """Pictures whole dice in the other cups, and goes down a list of things to say.

    It says the first that its picture covers. What it pictures and pretends is fixed for a round.
    """

    def mood(self, me: str, memory: Memory) -> Mood:
        return Mood()

    def faith_in(self, name: str, mood: Mood, memory: Memory) -> float:
        return mood.faith

    def choose(self, view: DaHuaView, rng: Random) -> Move | None:
        return self.choose_with_memory(view, rng, Memory("ABCDEFGHIJKL"[: view.players]))

    def choose_with_memory(self, view: DaHuaView, rng: Random, memory: Memory) -> Move | None:
        if not view.legal_moves:
            return None
        if view.shaking:
            return Action.ROLL if Action.ROLL in view.legal_moves else Action.KEEP
        mood = self.mood(memory.players[view.seat], memory)
        faiths = [self.faith_in(name, mood, memory) for name in memory.players]
        picture = Picture(view, faiths, f"{len(memory.rounds)} {view.seat} {view.dice}")
        calling = view.calling
        over = picture.shortfall(calling.last) if calling.last else -1
        if calling.challenger is not None:
            is_hopeless = over >= 3 if view.seat == calling.caller else over <= -2
            return Action.GIVE_UP if is_hopeless else Action.OPEN
        if over >= 3 and rng.random() < mood.temper:
            if Action.PI in view.legal_moves:
                return Action.PI
            if Action.OPEN in view.legal_moves and (over >= 4 or view.seat == calling.turn):
                return Action.OPEN
        if view.seat != calling.turn:
            return None
        ideas = things_to_say(view, picture, mood, rng)
        if not ideas or over >= 2:
            return Action.OPEN
        covered = [call for call in ideas if picture.shortfall(call) <= 0]
        if over == 1 and not (covered and rng.random() < 0.5 + mood.patience):
            stretch = min(ideas, key=picture.shortfall)
            dares = picture.shortfall(stretch) <= 1 and rng.random() < mood.patience
            return stretch if dares else Action.OPEN
        if not covered:
            stretch = min(ideas, key=picture.shortfall)
            return Action.OPEN if calling.last and picture.shortfall(stretch) > 1 else stretch
        call = covered[0]
        leap = Call(call.quantity - picture.shortfall(call) - 1, call.face, call.zhai)
        leaps = leap.quantity > call.quantity and rng.random() < mood.haste
        return leap if leaps and leap in calling.legal_calls else call


class Picture:
    """The whole number of each face that a player imagines on the table."""

    def __init__(self, view: DaHuaView, faiths: list[float], round_key: str) -> None:
        self._view, self._faiths, self._key = view, faiths, round_key
        self._faces: dict[int, list[int]] = {}
        for seat, move in view.history:
            if isinstance(move, Call) and seat != view.seat:
                self._faces.setdefault(seat, []).append(move.face)
        self._counts: dict[tuple[int, bool], int] = {}

    def whim(self, about: object) -> float:
        """Between 0 and 1, and the same all round."""
        return crc32(f"{about} {self._key}".encode()) * 2654435761 % 2**32 / 2**32

    def mine(self, call: Call) -> int:
        return self._view.rules.count(self._view.dice, call)

    def shortfall(self, call: Call) -> int:
        if (kind := (call.face, call.zhai)) not in self._counts:
            self._counts[kind] = self.mine(call) + self._theirs(call)
        return call.quantity - self._counts[kind]

    def _theirs(self, call: Call) -> int:
        view, rules = self._view, self._view.rules
        cups = rules.dice_per_seat(view.players)
        one_in = rules.sides / 2 if call.face != 1 and rules.is_wild(call) else rules.sides
        count = (sum(cups) - cups[view.seat]) / one_in
        for seat, faces in self._faces.items():
            if call.face in faces:
                # A face that somebody chose first, or came back to, tells more than one in passing.
                weight = 1 if faces[0] == call.face or faces.count(call.face) > 1 else 0.6
                count += weight * self._faiths[seat] * cups[seat] / 5
            else:
                count -= 0.2 * self._faiths[seat] * cups[seat] / 5
        return max(int(count + 0.1 + 0.6 * self.whim(call.face)), 0)


def things_to_say(view: DaHuaView, picture: Picture, mood: Mood, rng: Random) -> list[Call]:
    """The cheapest call of each face and kind that comes to mind, in the order of coming."""
    calls, last = view.calling.legal_calls, view.calling.last
    cheapest = list({(call.face, call.zhai): call for call in reversed(calls)}.values())
    in_zhai, thinks_of_zhai = bool(last and last.zhai), rng.random() < mood.purity
    ideas = [
        call
        for call in cheapest
        if in_zhai or not call.zhai or (thinks_of_zhai and picture.mine(call) >= 2)
    ] or cheapest
    act = None
    if picture.whim("act") < mood.acting:
        faces = range(2, view.rules.sides + 1)
        act = min(faces, key=lambda face: view.dice.count(face) + picture.whim(-face))
    backs_last = last is not None and picture.mine(last) >= 2 and rng.random() < 0.5

    def order(call: Call) -> tuple[bool, bool, int, float]:
        is_backing = backs_last and (call.face, call.zhai) == (last.face, last.zhai)
        strength = picture.mine(call) + call.zhai
        return call.face != act, not is_backing, -strength, picture.shortfall(call) + rng.random()

    return sorted(ideas, key=order)


def add_losers(losers: tuple[frozenset[str], ...], round_: Round) -> tuple[frozenset[str], ...]:
    """Who lost each of the last six rounds."""
    scores = zip(round_.players, replay(Record((round_,))).games[0].scores, strict=True)
    return (*losers[-5:], frozenset(name for name, score in scores if score.lost))


def add_first_calls(
    verdicts: dict[str, tuple[bool, ...]], round_: Round
) -> dict[str, tuple[bool, ...]]:
    """For each player's last ten first calls that were shown, whether they had the goods."""
    later = dict(verdicts)
    for seat, name in enumerate(round_.players):
        own = [entry for entry in round_.entries if entry.seat == seat]
        dice = next((entry.dice for entry in reversed(own) if entry.move is Action.ROLL), None)
        call = next((entry.move for entry in own if isinstance(entry.move, Call)), None)
        if dice and call:
            had_it = round_.rules.count(dice, call) >= len(dice) * (0.2 if call.zhai else 0.4)
            later[name] = (*later.get(name, ())[-9:], had_it)
    return later


def add_dice(checksum: int, round_: Round) -> int:
    """The first round's dice, as a number that differs from one evening to the next."""
    return checksum or crc32(str([entry.dice for entry in round_.entries]).encode())


class Uncle(Patron):
    """Steady: even-tempered and unhurried, and fond of zhai."""

    def mood(self, me: str, memory: Memory) -> Mood:
        return Mood(faith=0.65, patience=0.2, acting=0.18, haste=0.1, purity=0.35, temper=0.1)


class Salesman(Patron):
    """Steady: often acts, hurries the count along, and expects the same of others."""

    def mood(self, me: str, memory: Memory) -> Mood:
        return Mood(faith=0.5, patience=0.15, acting=0.35, haste=0.4, purity=0.1, temper=0.5)


class NightOwl(Patron):
    """Loosens up, mostly in the middle of the evening."""

    def mood(self, me: str, memory: Memory) -> Mood:
        loose = 1 / (1 + 2 ** ((22 - len(memory.rounds)) / 5))
        early, late = Mood(0.8, 0.15, 0.05, 0.05, 0.1, 0.1), Mood(0.5, 0.5, 0.5, 0.45, 0.4, 0.7)
        return Mood(*(a + loose * (b - a) for a, b in zip(early, late, strict=True)))


class Chaser(Patron):
    """Each recent loss heats it up, the latest most."""

    def mood(self, me: str, memory: Memory) -> Mood:
        recent = reversed(memory.fold(add_losers, ()))
        heat = min(sum(0.7 * 0.6**ago for ago, losers in enumerate(recent) if me in losers), 1)
        return Mood(
            faith=0.8 - 0.5 * heat,
            patience=0.35 - 0.3 * heat,
            acting=0.08 + 0.5 * heat,
            haste=0.08 + 0.5 * heat,
            temper=0.15 + 0.7 * heat,
        )


class TwoFaced(Patron):
    """Plays straight for five to twelve rounds, then acts for as many, and so on."""

    def mood(self, me: str, memory: Memory) -> Mood:
        draw = Random(f"{me} {memory.fold(add_dice, 0)}")
        is_acting, spell_ends = draw.random() < 0.5, 0
        while (spell_ends := spell_ends + draw.randint(5, 12)) <= len(memory.rounds):
            is_acting = not is_acting
        return Mood(acting=0.7, haste=0.25) if is_acting else Mood(acting=0.02, haste=0.1)


class Elephant(Patron):
    """Remembers whose first calls were good when the cups lifted."""

    def faith_in(self, name: str, mood: Mood, memory: Memory) -> float:
        verdicts = memory.fold(add_first_calls, {}).get(name, ())
        good = (sum(verdicts) + 2.2) / (len(verdicts) + 3)
        return 2.4 * good - 1.1


STYLES = (Uncle, Salesman, NightOwl, Chaser, TwoFaced, Elephant)
