"""The card: a few sentences on how to play Da Hua at one table, and the bot that follows them.

``Card.advice`` is the words and ``Card.move`` is the same rule as code, so a change to one needs
the same change to the other. ``scripts/card.py`` finds the numbers, and writes ``cards.json``.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial
from importlib.resources import files
from random import Random
from typing import Final

import msgspec
from msgspec import Struct

from shaizhong import _messages
from shaizhong.bots._base import BaseBot, calls_made, lowest_raises
from shaizhong.errors import BadRules
from shaizhong.games import Action, Call, DaHua, DaHuaRules, DaHuaView, Move

#: The sizes of table that have a card.
CARD_SIZES: Final = range(2, 9)


class Numbers(Struct, frozen=True):
    """What differs from one card to another. Each is in whole dice."""

    #: Added to a face's count for each other player who has called it.
    credit: int = 1
    #: Added to what the other cups hold of a face on average, once that is rounded down.
    others: int = 0
    #: Added to the same figure for the whole table, this is the lowest quantity to call.
    least: int = 0
    #: Holding this many of a face, with no wild 1s, go zhai. If None, never do.
    zhai: int | None = None


class Measured(Struct, frozen=True):
    """A card's numbers, and how they did among players that they were not tuned on."""

    numbers: Numbers
    #: The rounds lost, in fair shares, and half the width of its 95% interval.
    share: float
    margin: float
    rounds: int


@dataclass(frozen=True)
class Card:
    """Some numbers, applied to one table."""

    rules: DaHuaRules
    players: int
    numbers: Numbers

    def move(self, view: DaHuaView) -> Move:
        """What the card says to do on one's turn."""
        last, rules, hand = view.calling.last, view.rules, view.dice or ()
        dice = sum(rules.dice_per_seat(view.players))
        named = {(seat, call.face) for seat, call in calls_made(view) if seat != view.seat}

        def room(call: Call) -> int:
            """The count for the call's face, less its quantity."""
            unseen = dice - len(hand)
            others = self._others(unseen) if _is_usual(rules, call) else unseen // rules.sides
            credit = self.numbers.credit * sum(face == call.face for _, face in named)
            return rules.count(hand, call) + others + credit - call.quantity

        may_go_zhai = rules.is_wild(Call(1, 2)) and (last is None or _is_usual(rules, last))
        needed, choices, zhai = self.numbers.zhai, [], []
        for call in lowest_raises(view):
            if _is_usual(rules, call):
                choices.append(Call(max(call.quantity, self._least(dice)), call.face))
            elif not may_go_zhai:
                choices.append(call)
            elif needed and rules.count(hand, call) >= needed and room(call) >= 0:
                zhai.append(call)
        legal = view.calling.legal_calls
        best = max(zhai or choices, key=lambda call: (room(call), legal.index(call)), default=None)
        if best is None:
            return Action.OPEN if last else legal[0]
        return Action.OPEN if last and room(last) < 0 and room(best) < 0 else best

    def advice(self, language: str = "en") -> list[str]:
        """The rule, in at most seven sentences."""
        say, rules, numbers = partial(_say, language), self.rules, self.numbers
        cups = rules.dice_per_seat(self.players)
        dice, unseen = sum(cups), sum(cups[1:])
        if rules.lose == "die" or len(set(cups)) > 1:
            # The sums depend on who holds how many dice, so the card says how to do them.
            part = Fraction(_usually_held(rules, rules.sides), rules.sides)
            others = say("of_others", part=part, rounding=say(f"rounding.{numbers.others}"))
            plain = say("add_part", part=Fraction(1, rules.sides))
            least = say("of_all", part=part, rounding=say(f"rounding.{numbers.least}"))
            if len(set(cups)) == 1:
                others = say("at_first", sum=others, number=self._others(unseen))
                least = say("at_first", sum=least, number=self._least(dice))
            jumps = True
        else:
            others = say("for_others", number=self._others(unseen))
            plain = say(
                "add_nothing" if unseen < rules.sides else "add", amount=unseen // rules.sides
            )
            least = say("quantity", number=self._least(dice))
            first_calls = DaHua.start(self.players, rules).calling.legal_calls
            jumps = any(_is_usual(rules, c) and c.quantity < self._least(dice) for c in first_calls)
        has_zhai, has_wilds = rules.wild == "until-zhai", rules.wild != "never"
        counting = "palifico" if rules.palifico else rules.wild
        choices = say("raises.fei" if has_zhai and rules.fei != "never" else "raises")
        going = "zhai" if has_zhai and rules.zhai else "ones"
        zhai = say(going, held=numbers.zhai) if numbers.zhai else say(f"{going}.never")
        return [
            say(f"count.{counting}", others=others, plain=plain),
            say("believe", credit=numbers.credit),
            say(f"least.{counting}" if jumps else "no_jump", raises=choices, least=least),
            say("call"),
            say("open"),
            *([zhai] if has_wilds else []),
            say("reshake" if rules.straight == "reshake" else "nothing_else"),
        ]

    @property
    def preset(self) -> str:
        """The preset whose numbers these rules get: the one that differs in the fewest options.

        A match gets a match's card, whose numbers are the same at every size, so that it holds as
        players drop out.
        """

        def distance(preset: str) -> tuple[bool, int]:
            ours, theirs = self.rules, DaHuaRules.parse(preset)
            return theirs.lose != ours.lose, len(theirs.options().items() - ours.options().items())

        return min(card_measurements(), key=distance)

    @property
    def measured(self) -> Measured:
        """That preset's figures. A table of more than eight gets those for eight."""
        return card_measurements()[self.preset][min(self.players, CARD_SIZES[-1])]

    def notes(self, language: str = "en") -> list[str]:
        """Whose card it is, if these rules have none of their own, and what it gains."""
        say, measured = partial(_say, language), self.measured
        is_own = self.rules.at_match_start() == DaHuaRules.parse(self.preset)
        gain, margin = round(100 * (1 - measured.share)), round(100 * measured.margin)
        notes = [] if is_own else [say("nearest", preset=self.preset)]
        notes.append(say("gain", gain=gain, margin=margin, rounds=f"{measured.rounds:,}"))
        return notes if gain > margin else [*notes, say("no_clear_gain")]

    def _others(self, unseen: int) -> int:
        return max(_usually_held(self.rules, unseen) + self.numbers.others, 0)

    def _least(self, dice: int) -> int:
        return min(_usually_held(self.rules, dice) + self.numbers.least, dice)


class CardBot(BaseBot):
    """Does what the card for its table says, and no more."""

    def _on_turn(self, view: DaHuaView, rng: Random) -> Move:
        return _card(view.rules, view.players).move(view)

    def _shakes_again(self, view: DaHuaView, rng: Random) -> bool:
        return all(seat != view.seat for seat, _ in view.straights)


def card_for(players: int, rules: DaHuaRules | str = "") -> Card:
    """The card for a table. Rules that were not measured get the nearest preset's numbers."""
    if players not in CARD_SIZES:
        raise BadRules("card_sizes", low=CARD_SIZES[0], high=CARD_SIZES[-1], players=players)
    return _card(DaHua.start(players, rules).rules, players)


@cache
def card_measurements() -> dict[str, dict[int, Measured]]:
    """By preset, and then by the number of players."""
    stored = files(__package__).joinpath("cards.json").read_bytes()
    return msgspec.json.decode(stored, type=dict[str, dict[int, Measured]])


@lru_cache(maxsize=1024)
def _card(rules: DaHuaRules, players: int) -> Card:
    plain = Card(rules, players, Numbers())
    return Card(rules, players, plain.measured.numbers)


def _is_usual(rules: DaHuaRules, call: Call) -> bool:
    """True of a wild call, and of every call where nothing is ever wild. False of zhai and 1s."""
    return rules.wild == "never" or (rules.is_wild(call) and call.face != 1)


def _usually_held(rules: DaHuaRules, dice: int) -> int:
    """How many of these dice count toward a usual call on average, rounded down."""
    return dice * (1 if rules.wild == "never" else 2) // rules.sides


def _say(language: str, key: str, /, **fields: object) -> str:
    return _messages.text(f"card.{key}", language, **fields)
