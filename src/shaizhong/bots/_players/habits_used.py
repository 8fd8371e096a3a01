"""Which of a player's habits changed what ``shark`` did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import numpy as np

from shaizhong.bots._hands import Array
from shaizhong.bots._memory import Memory
from shaizhong.bots._players.features import features_for, names_in
from shaizhong.bots._players.forecast import look_ahead
from shaizhong.bots._players.learning import Learned, learned_from, models_for
from shaizhong.bots._players.observations import Observation
from shaizhong.bots._players.policy import PlayerModel
from shaizhong.bots._players.positions import ruleset_for
from shaizhong.bots._players.styles import STRANGER
from shaizhong.games import Action, DaHua, DaHuaRules, DaHuaView, Move
from shaizhong.games._internal import SHAKES
from shaizhong.notation import Round
from shaizhong.notation._internal import apply_entry

#: Only the latest rounds and moves are looked at, since each move takes several searches.
_ROUNDS: Final = 60
_MOVES: Final = 60
#: A habit changed a move if, without it, another would have looked this much likelier to win.
_MARGIN: Final = 0.02
#: A player has a habit if they make such moves this much more or less often than a stranger.
_LEAST_DIFFERENCE: Final = 0.08

_FEATURES: Final = features_for(ruleset_for(DaHuaRules(), 2), 0)
_NAMES: Final = names_in(_FEATURES.raises) + names_in(_FEATURES.opens)


class _Trait(NamedTuple):
    #: The feature that marks such a move, and the habits of making many and few of them.
    mark: str
    many: str
    few: str | None
    #: The features whose weights make up the trait.
    features: tuple[str, ...]


def _starting(word: str) -> tuple[str, ...]:
    return tuple(name for name in _NAMES if name.startswith(word))


_BY_DICE: Final = ("chance", "spare", "short", "believed", "held", "few", "none")
_TRAITS: Final = (
    _Trait("few", "bluffs-often", "never-bluffs", _BY_DICE + _starting("first")),
    _Trait("open", "opens-early", "opens-late", _starting("open")),
    _Trait("follow", "follows", None, _starting("follow")),
    _Trait("jump", "jumps", None, _starting("jump")),
)


def habits_used(rounds: Sequence[Round], shark: str, player: str) -> dict[str, int]:
    """For each habit, how many of the shark's latest moves it would not have made without it.

    Each move is judged again with that part of the player's model set back to a stranger's.
    """
    used: Counter[str] = Counter()
    for memory, view, move in list(_moves(rounds, shark, player))[-_MOVES:]:
        if (learned := learned_from(memory, shark).get(player)) is None:
            continue
        models = models_for(memory, memory.players.index(shark))
        seat = memory.players.index(player)
        if _shortfall(view, models, move) > _MARGIN:
            continue  # It played this move from its book.
        for habit, without in _habits(learned):
            others = [*models[:seat], without, *models[seat + 1 :]]
            used[habit] += _shortfall(view, others, move) > _MARGIN
    return dict((+used).most_common())


def _moves(
    rounds: Sequence[Round], shark: str, player: str
) -> Iterator[tuple[Memory, DaHuaView, Move]]:
    """The shark's moves with dice that were shown, each with what it knew and saw."""
    rounds = [each for each in rounds if isinstance(each.rules, DaHuaRules) and not each.void]
    memory = Memory((), rounds[:-_ROUNDS])
    for round_ in rounds[-_ROUNDS:]:
        memory = memory.after(players=round_.players)
        learned_from(memory, shark)  # So that each later memory goes on from here.
        if {shark, player} <= set(round_.players):
            for view, move in _views(round_, round_.players.index(shark)):
                yield memory, view, move
        memory = memory.after(round_)


def _views(round_: Round, seat: int) -> Iterator[tuple[DaHuaView, Move]]:
    assert isinstance(round_.rules, DaHuaRules)
    game = DaHua.start(len(round_.players), round_.rules, starter=round_.starter)
    for entry in round_.entries:
        is_chosen = entry.move not in (*SHAKES, Action.ROLL) and not (entry.auto or entry.spoken)
        if entry.seat == seat and is_chosen and (view := game.view(seat)).dice:
            yield view, entry.move
        after = apply_entry(game, entry, round_.players)
        assert isinstance(after, DaHua)
        game = after


def _shortfall(view: DaHuaView, models: Sequence[PlayerModel], move: Move) -> float:
    """How much less the move is worth than the best, as a chance of winning."""
    options = look_ahead(view, models, [move], contenders_only=True).options
    values = {each.move: each.value for each in options}
    return (max(values.values()) - values.get(move, -np.inf)) / 2


def _habits(learned: Learned) -> Iterator[tuple[str, PlayerModel]]:
    """Each habit that the player's model has, and the model without it."""
    model, seen = learned.model(), learned.on_turn.seen
    for trait in _TRAITS if seen else ():
        weights = np.where(np.isin(_NAMES, trait.features), STRANGER.weights, model.weights)
        mark = _NAMES.index(trait.mark)
        more = _rate(seen, np.array(model.weights), mark) - _rate(seen, weights, mark)
        habit = trait.many if more > 0 else trait.few
        if habit and abs(more) >= _LEAST_DIFFERENCE:
            yield habit, model._replace(weights=tuple(weights.tolist()))


def _rate(seen: Sequence[Observation], weights: Array, mark: int) -> float:
    """How often these weights make a marked move in those spots, less how often the player did."""
    features = np.stack([each.features for each in seen])
    logits = np.where(np.stack([each.is_legal for each in seen]), features @ weights, -np.inf)
    chances = np.exp(logits - logits.max(axis=1, keepdims=True))
    return float(((chances * features[..., mark]).sum(axis=1) / chances.sum(axis=1)).mean())
