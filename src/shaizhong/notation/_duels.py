"""Matching the lines that say how a round came out with its duels."""

from collections.abc import Iterator, Sequence
from itertools import count

from shaizhong.errors import IllegalMove
from shaizhong.games import EXACT, DaHua
from shaizhong.games._internal import Report, reported
from shaizhong.notation._outcomes import Outcome


def settled(game: DaHua, outcomes: Sequence[Outcome], players: Sequence[str]) -> DaHua:
    """The round after all its outcome lines so far. It has no result until they are enough."""
    if not (game.over or game.calling.over):
        raise IllegalMove("outcome_too_early")
    refusals = []
    for duels in _readings(game, outcomes):
        try:
            return _settled_as(game, list(zip(duels, outcomes, strict=True)), players)
        except IllegalMove as refusal:
            refusals.append(refusal)
    if not refusals:
        raise IllegalMove("too_many_outcomes", duels=len(game.calling.standing))
    raise refusals[0]


def reported_by_name(game: DaHua, reports: Sequence[Report], players: Sequence[str]) -> DaHua:
    """Refusals speak of players by name."""
    try:
        return reported(game, reports)
    except IllegalMove as error:
        if error.code != "cannot_have_lost":
            raise
        loser = error.fields["seat"]
        took_part = loser in _callers(game) or loser == game.calling.challenger
        code = "did_not_lose" if took_part or not game.history else "not_in_the_duel"
        raise IllegalMove(code, player=players[loser]) from None


def _callers(game: DaHua) -> list[int]:
    return [seat for seat, _ in game.calling.standing]


def _readings(game: DaHua, outcomes: Sequence[Outcome]) -> Iterator[list[int]]:
    """The duel of each line: a line to each duel, or else a count and a verdict to each."""
    callers = _callers(game)
    if len(callers) < 2:
        yield [0] * len(outcomes)
        return
    named = [
        next((at for at, seat in enumerate(callers) if seat in (each.loser, each.winner)), None)
        for each in outcomes
    ]
    for counts_apart in (False, True):
        free = (duel for duel in count() if duel not in named)
        for_counts = count() if counts_apart else free
        duels = [
            next(free if each.count is None else for_counts) if duel is None else duel
            for duel, each in zip(named, outcomes, strict=True)
        ]
        if max(duels) < len(callers):
            yield duels


def _settled_as(game: DaHua, told: Sequence[tuple[int, Outcome]], players: Sequence[str]) -> DaHua:
    reports = [Report(duel, each.count, _loser(game, duel, each, players)) for duel, each in told]
    game = reported_by_name(game, reports, players)
    for duel, outcome in told:
        if game.result and outcome.stake not in (None, stake := game.result.duels[duel].stake):
            raise IllegalMove("other_stake", given=outcome.stake, stake=stake)
    return game


def _loser(game: DaHua, duel: int, outcome: Outcome, players: Sequence[str]) -> int | None:
    if outcome.winner is None:
        return outcome.loser
    if game.calling.ending is EXACT:
        raise IllegalMove("exact_has_no_winner")
    rivals = {*_callers(game)[duel : duel + 1], game.calling.challenger}
    if outcome.winner not in rivals:
        raise IllegalMove("not_in_the_duel", player=players[outcome.winner])
    [loser] = rivals - {outcome.winner}
    return loser
