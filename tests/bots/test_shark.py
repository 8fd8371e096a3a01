"""The bot that learns its table."""

from dataclasses import astuple
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.people import Person
from shaizhong import Action, Call, DaHua
from shaizhong.bots import Memory, _shark, get_bot
from shaizhong.bots._estimation import STRANGER, estimate, learned_from, read_players, suit_of
from shaizhong.notation import play, replay
from shaizhong.notation._internal import as_seen
from shaizhong.solver import find_book
from tests.mixes import random_rules
from tests.support.remembered_rounds import evening

SHARK = get_bot("shark")
HONEST = Person(by_own_dice=True, zhai_aversion=1, opens_below=0.3)
LIAR = Person(first_bluffs=1, bluffs=1, dares=0.1, zhai_aversion=1, opens_below=0.3)


def memory_of(other, rounds=25):
    *_, (memory, _) = evening(get_bot("odds"), [other], rounds, Random(1))
    return memory


def test_it_learns_and_plays_under_any_options():
    rng, learned = Random(2), 0
    for _ in range(14):
        rules, players = random_rules(rng)
        others = [get_bot(rng.choice(["random", "bluffer", "novice"])) for _ in range(players - 1)]
        *_, (memory, game) = evening(SHARK, others, 3, rng, rules)
        assert game.result is not None
        learned += sum(model.moves_seen for model in learned_from(memory, "P1").values())
    assert learned > 40


def test_a_first_call_means_what_its_caller_has_meant_before():
    view = play(DaHua.deal(["23456", "22356"], starter=1), "3x4").view(0)

    def fours_expected(model):
        return np.dot(estimate(view, [model] * 2).counts[1, suit_of(Call(3, 4))], range(6))

    honest, liar = (learned_from(memory_of(other))["P2"] for other in (HONEST, LIAR))
    assert fours_expected(liar) + 1 < fours_expected(honest)
    assert fours_expected(liar) < fours_expected(STRANGER)


def test_what_it_learns_follows_from_the_rounds_alone():
    def learned(memory):
        models = learned_from(memory, "P1").items()
        return {name: [np.ravel(part).tolist() for part in astuple(m)] for name, m in models}

    for grown, _ in evening(SHARK, [LIAR, HONEST], 8, Random(3)):
        assert learned(grown) == learned(Memory(grown.players, grown.rounds))
    assert learned(grown).keys() == {"P2", "P3"}


def test_it_learns_nothing_from_unshown_dice_or_automatic_moves():
    def moves_seen(text):
        head = "game: dahua\nrules: guangdong\nplayers: A, B\nA rolls 13356\nB rolls 23555\n"
        rounds = [as_seen(each, 0) for each in replay(head + text).record.rounds]
        return read_players(rounds).get("B", STRANGER).moves_seen

    assert moves_seen("A: 3x3\nB: 3x5\nA: open") == 1
    assert moves_seen("A: 3x3\nB: 3x5 (auto)\nA: open") == 0
    assert moves_seen("A: 3x3\nB: 3x5\nA: pi\nB: give up") == 0


def test_it_beats_a_player_with_a_habit():
    won = [game.result.loser for _, game in evening(SHARK, [HONEST], 60, Random(4))]
    assert sum(won) >= 40


class WatchedShark(_shark.SharkBot):
    """Notes any move that it does not leave to ``master``."""

    left_book = False

    def choose_with_memory(self, view, rng, memory):
        self.as_master = False
        move = super().choose_with_memory(view, rng, memory)
        self.left_book |= not self.as_master
        return move

    def choose(self, view, rng):
        self.as_master = True
        return super().choose(view, rng)


class Lurer:
    """Lies until the shark has learned that, and then tells the truth."""

    rounds = 0

    def choose(self, view, rng):
        self.rounds += view.dice is None
        return (LIAR if self.rounds % 40 < 15 else HONEST).choose(view, rng)


class Peeker:
    """Knows the shark's dice once the shark has looked at them."""

    def __init__(self):
        self.shark, self.dice = WatchedShark(), None

    def choose_with_memory(self, view, rng, memory):
        self.dice = view.dice
        return self.shark.choose_with_memory(view, rng, memory)

    def choose(self, view, rng):
        if view.shaking or not self.dice:
            return get_bot("odds").choose(view, rng)

        def is_true(call):
            return sum(view.rules.count(d, call) for d in (view.dice, self.dice)) >= call.quantity

        if view.calling.last and not is_true(view.calling.last):
            return Action.PI if Action.PI in view.legal_moves else Action.OPEN
        true = list(filter(is_true, view.calling.legal_calls))
        return true[-1] if true else Action.OPEN


def lost_off_the_book(bot, shark, other, rules, rounds):
    """After each round, the stakes lost so far off the book beyond the seats' worth."""
    edge, lost = sum(find_book(DaHua.start(2, rules).rules).guarantee.value) / 2, 0
    for number, (_, game) in enumerate(evening(bot, [other], rounds, Random(6), rules)):
        if shark.left_book:
            lost += game.scores[0].lost - game.scores[1].lost + edge * (-1) ** number
        shark.left_book = False
        yield lost


@pytest.mark.parametrize("other", [get_bot("master"), Lurer()], ids=["book", "lure"])
def test_it_never_loses_more_off_the_book_than_its_account_holds(other):
    shark = WatchedShark()
    lost = list(lost_off_the_book(shark, shark, other, "dahua", 80))
    assert any(lost)
    assert all(total <= 5 + 0.009 * rounds for rounds, total in enumerate(lost, 1))


@pytest.mark.parametrize("rules", ["dahua", "guangdong"])
def test_somebody_who_peeks_empties_the_account_and_no_more(rules):
    peeker = Peeker()
    other = SimpleNamespace(choose=peeker.choose)
    lost = list(lost_off_the_book(peeker, peeker.shark, other, rules, 40))
    assert 3 <= max(lost) <= 5 + 0.009 * 40


def test_the_allowance_and_the_book_together_stay_within_a_hundredth():
    guarantee = find_book(DaHua.start(2).rules).guarantee
    assert _shark.OPENING_BALANCE == 5
    assert _shark.ALLOWANCE + guarantee.exploitability <= 0.01


@pytest.mark.parametrize("players", [2, 4])
def test_with_no_memory_it_is_master(players):
    view = DaHua.deal(["13356", "23555", "22446", "11234"][:players]).view(0)
    moves = [[bot.choose(view, Random(n)) for n in range(9)] for bot in (SHARK, get_bot("master"))]
    assert moves[0] == moves[1]
