"""The engine's arithmetic, against trying every deal and every kind of player in a small game.

The model is asked only what one kind of player does in one position. The referee does the rest.
"""

from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest

from shaizhong import Action, Call, DaHua
from shaizhong.bots._engine.policy import usual_kind
from shaizhong.bots._engine.positions import Positions, ruleset_for
from shaizhong.bots._engine.search import _LEAST_LIKELIHOOD, Search
from shaizhong.bots._estimation import STRANGER, PlayerModel, estimate, suit_of
from shaizhong.bots._hands import call_of
from shaizhong.dice import all_hands
from shaizhong.games import Calling, Reversal
from shaizhong.notation import play

RULES = "dice=2,1,3,2 sides=3 opening=any reverse=yes"
CUPS = ["12", "3", "223", "13"]


def models_by_seat():
    """Each seat may be kinds of its own, and not as many as the next seat's."""
    weights, models = STRANGER.weights, []
    for seat, shares in enumerate([[0.7, 0.3], [1.0], [0.2, 0.5, 0.3], [0.4, 0.6]]):
        own = np.roll(weights, -2 * seat, axis=0)[: len(shares)]
        models.append(PlayerModel(own, np.float32(shares), own[0]))
    return models


class Player:
    """One kind of player with one hand. ``calls`` are the round's so far, with their seats."""

    def __init__(self, ruleset, seat, kind, hand):
        self.ruleset, self.seat, self.hand = ruleset, seat, hand
        self.kind = usual_kind(kind, ruleset)

    def _at(self, calls):
        start = Calling.start(self.ruleset.players, self.ruleset.rules)
        return Positions.along(calls, start).take(np.array([len(calls)]))

    def _held(self, call):
        return self.ruleset.rules.count(self.hand, call)

    def opens(self, calls, *, on_turn=True):
        at, hand = self._at(calls), self.ruleset.hands.index(self.hand)
        if on_turn:
            return 1 - float(self.kind.stays(at, self.seat)[0, hand])
        return float(self.kind.cuts_in(at, self.seat)[0, self._held(calls[-1][1])])

    def makes(self, calls, call, legal_calls):
        at, suit = self._at(calls), suit_of(call)
        weights = self.kind.suits(at, self.seat)[0]
        legal = {s: weights[s, self._held(call_of(1, s))] for s in map(suit_of, legal_calls)}
        lowest = min(each.quantity for each in legal_calls if suit_of(each) == suit)
        # A jump counts as the nearest of the three sizes that the model knows.
        sizes = self.ruleset.quantities[suit, lowest].tolist()
        nearest = min((1, 2, 3), key=lambda level: abs(sizes[level] - call.quantity))
        level = nearest if call.quantity > lowest else 0
        jumps = self.kind.jumps(at, self.seat, np.array([0]), np.array([suit]))[0]
        chance = float(legal[suit] / sum(legal.values()) * jumps[level, self._held(call)])
        chance *= 1 - self.opens(calls) if calls else 1
        assert call.quantity <= sizes[-1], "a wilder call than these is only half believed"
        return chance + _LEAST_LIKELIHOOD


def suspects(game, seat, model):
    """Each kind and hand that the seat may be, with the chance of that and of its calls."""
    ruleset = ruleset_for(game.rules, game.players)
    for kind, share in zip(model.kinds, model.shares.tolist(), strict=True):
        for hand, ways in all_hands(len(game.cups[seat]), game.rules.sides).items():
            player, chance = Player(ruleset, seat, kind, hand), share * ways
            replayed = DaHua.deal(game.cups, game.rules)
            for caller, call in game.history:
                if caller == seat:
                    chance *= player.makes(replayed.history, call, replayed.calling.legal_calls)
                replayed = replayed.apply(caller, call)
            yield player, chance


@pytest.mark.parametrize("who_opens", ["anyone", "next"])
@pytest.mark.parametrize(
    "said",
    [
        (),
        ("2x2", "3x3"),
        ("1x3", "2x2", "2x3", "3x2", "3x3"),
        ("2x2", "4x2 reverse"),
        ("1x2", "1x3", "3x3 reverse", "3x3 zhai"),
    ],
    ids=" ".join,
)
def test_beliefs_and_the_chance_of_being_caught_equal_an_enumeration(said, who_opens):
    game = play(DaHua.deal(CUPS, f"{RULES} open={who_opens} to-zhai=same"), *said)
    view, models, count = game.view(game.turn), models_by_seat(), game.rules.count
    by_seat = [dict(suspects(game, s, m)) for s, m in enumerate(models) if s != view.seat]
    tables = {t: prod(map(dict.get, by_seat, t)) for t in product(*by_seat)}
    total = sum(tables.values())
    calls = [move for move in view.legal_moves if isinstance(move, Call)]
    reversals = [call for call in calls if isinstance(call, Reversal)]
    calls = [*calls[:3], *view.calling.legal_calls[-5::2], *reversals[:2]]
    figures, search = estimate(view, models, calls), Search(view, models)
    assert reversals or not said

    for call in calls:
        after, passes = game.apply(view.seat, call), {}
        for player in (player for players in by_seat for player in players):
            may_open = Action.OPEN in after.legal_moves(player.seat)
            opens = player.opens(after.history, on_turn=player.seat == after.turn)
            passes[player] = 1 - opens * may_open
        true = opened = caught = 0
        counts = Counter()
        for table, weight in tables.items():
            held = {player.seat: count(player.hand, call) for player in table}
            counts.update(dict.fromkeys(held.items(), weight / total))
            is_true = count(view.dice, call) + sum(held.values()) >= call.quantity
            opens = weight / total * (1 - prod(map(passes.get, table)))
            true += weight / total * is_true
            opened += opens
            caught += opens * (not is_true)

        believed = {(seat, n): figures.counts[seat, suit_of(call), n] for seat, n in counts}
        assert believed == pytest.approx(counts, abs=1e-5)
        [at_once] = next(search.at_once([call])).caught
        found = figures.by_move[call].true, figures.opened[call], at_once
        assert found == pytest.approx((true, opened, caught), abs=1e-5), call
        assert figures.by_move[call].win <= 1 - caught + 1e-5
