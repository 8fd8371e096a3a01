"""What the coach tells the page. Nothing here runs on the event loop."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, Final

from msgspec.structs import replace

from shaizhong._server.coaching import explorer_answers
from shaizhong._server.coaching.cache import CacheSnapshot
from shaizhong._server.coaching.responses import (
    AdviceView,
    ChoiceView,
    CupFaceView,
    CupView,
    EarlierMoveView,
    EveningView,
    HintView,
    Improvable,
    JudgedMoveView,
    MistakesView,
    MistakeView,
    PuzzleView,
    ReasonView,
    RoundReviewView,
    SkippedMoveView,
)
from shaizhong._server.coaching.service import Answer
from shaizhong.bots._estimation import read_players
from shaizhong.coach import (
    Advice,
    Choice,
    Cup,
    JudgedMove,
    Puzzle,
    Reason,
    Review,
    SkippedMove,
    puzzle,
)
from shaizhong.coach._internal import (
    BOOK_BOTS,
    Decision,
    advice_against,
    advice_from,
    as_seen,
    check_may_speak,
    estimated,
    fair_average,
    from_book,
    from_solve,
    is_solvable,
    judged_with,
    leaves_book,
    mistakes_in,
    rules_to_explore,
    scale_of,
    shown_fields,
    sift,
    telling_cups,
    with_second_looks,
    written,
)
from shaizhong.games import DaHuaRules, DaHuaView
from shaizhong.notation import Round

_COSTLIEST: Final = 5
#: At a large table, only this many of the latest callers' cups are spoken of.
_MOST_CUPS: Final = 3

#: Every hint of a round learns from the same rounds.
_read_players = lru_cache(maxsize=16)(read_players)


def hint(
    cached: CacheSnapshot,
    view: DaHuaView,
    names: Sequence[str],
    bots: Sequence[str | None],
    past: tuple[Round, ...],
) -> Answer:
    """``past`` has the table's finished rounds, as the asker saw them."""
    check_may_speak(view)
    if view.players == 2 and any(bot in BOOK_BOTS for bot in bots):
        past = ()
    opponents = as_seen(view, names, _read_players(past))
    if leaves_book(view, opponents):
        return _answer(cached, HintView(_advice(advice_against(view, opponents, None))), [], [])
    if is_solvable(view) and not cached.is_looked_up(view):
        # The page will not show it, so the quickest will do.
        advice = advice_from(view, estimated(view))
    else:
        advice = advice_against(view, opponents, cached.figures(view))
    estimates = [view] if advice.source == "estimate" else []
    body = HintView(_advice(advice), provisional=any(map(is_solvable, estimates)))
    return _answer(cached, body, estimates, estimates)


def round_review(
    cached: CacheSnapshot, round_: tuple[int, Round], asker: str | None, most: int
) -> Answer:
    """Every move of one round whose dice the asker has seen, up to its last ``most``."""
    decisions, skipped = sift([round_])
    judged = with_second_looks(_judged(cached, decisions[-most:]), asker)
    moves: list[JudgedMoveView | SkippedMoveView] = [
        *map(_explained, judged),
        *map(_skipped, skipped[-most:]),
    ]
    estimates = _estimates(sorted(judged, key=lambda move: (move.player != asker, -move.cost)))
    body = RoundReviewView(sorted(moves, key=lambda move: move.number))
    return _answer(cached, body, estimates, estimates)


def evening_review(
    cached: CacheSnapshot, rounds: Sequence[tuple[int, Round]], asker: str | None, most: int
) -> Answer:
    """The costliest of the asker's last ``most`` moves. A watcher gets everybody's."""
    judged = with_second_looks(_judged(cached, sift(rounds, asker)[0][-most:]))
    faults = Review(tuple(judged), ()).costliest(most)
    body = EveningView(
        judged=len(judged),
        good=sum(move.grade == "good" for move in judged),
        estimated=len(_estimates(judged)),
        mean_cost=fmean([move.cost for move in judged] or [0]),
        since=judged[0].round if judged else None,
        costliest=list(map(_explained, faults[:_COSTLIEST])),
    )
    return _answer(cached, body, _estimates(judged), _estimates(faults))


def mistakes(
    cached: CacheSnapshot,
    rounds: Sequence[tuple[int, Round]],
    asker: str,
    most: int,
    bots: Mapping[str, str | None],
) -> Answer:
    """Puzzles from the costliest of the asker's last ``most`` moves. ``bots`` are by name."""
    judged = _judged(cached, sift(rounds, asker)[0][-most:])
    faults = Review(tuple(judged), ()).costliest(_COSTLIEST)
    found = []
    for posed, made in mistakes_in(faults):
        names = list(made._decision.names)
        kinds = list(map(bots.get, names))
        found.append(MistakeView(_puzzle(posed), made.round, names, kinds, str(made.move)))
    # A puzzle must not change while it is being answered.
    body = MistakesView(found, provisional=True)
    return _answer(cached, body, _estimates(judged), _estimates(faults))


def _puzzle_answer(address: tuple[str, int, int | None]) -> PuzzleView:
    rules, seed, players = address
    return _puzzle(puzzle(rules, seed=seed, players=players))


def _puzzle(posed: Puzzle) -> PuzzleView:
    return PuzzleView(
        choices=list(map(str, posed.choices)),
        answer=str(posed.answer),
        advice=_advice(posed.advice),
        presets=list(DaHuaRules.PRESETS),
    )


#: What only a worker process does.
JOBS: Final[Mapping[str, Callable[[Any], object]]] = {
    "look up": from_book,
    "solve": from_solve,
    "puzzle": _puzzle_answer,
    "explore by book": explorer_answers.by_book,
    "explore afresh": explorer_answers.afresh,
}


def _answer(
    cached: CacheSnapshot,
    body: Improvable,
    estimates: list[DaHuaView],
    worth_solving: list[DaHuaView],
) -> Answer:
    """All estimates are looked for in the book, but only the ``worth_solving`` are solved."""
    not_looked_up = [
        view for view in estimates if not cached.is_looked_up(view) and is_solvable(view)
    ]
    unsolved = [view for view in worth_solving if is_solvable(view) and not cached.is_solved(view)]
    if not_looked_up:
        body = replace(body, provisional=True)
    return Answer(body, not_looked_up, [view for view in unsolved if view not in not_looked_up])


def _judged(cached: CacheSnapshot, decisions: Iterable[Decision]) -> list[JudgedMove]:
    return [
        judged_with(each, cached.figures(each.view) or estimated(each.view, [each.move]))
        for each in decisions
    ]


def _estimates(moves: Iterable[JudgedMove]) -> list[DaHuaView]:
    return [move._decision.view for move in moves if move.source == "estimate"]


def _explained(move: JudgedMove) -> JudgedMoveView:
    return JudgedMoveView(
        round=move.round,
        number=move.number,
        player=move.player,
        move=str(move.move),
        cost=move.cost,
        grade=move.grade,
        best=written(move.best),
        source=move.source,
        names=list(move._decision.names),
        advice=_advice(move.advice),
    )


def _skipped(move: SkippedMove) -> SkippedMoveView:
    return SkippedMoveView(move.round, move.number, move.player, str(move.move), move.why)


def _advice(advice: Advice) -> AdviceView:
    view, last = advice.view, advice.view.calling.last
    assert view.seat is not None
    callers = [cup for cup in advice.cups if cup.reason.code != "no_calls"][:_MOST_CUPS]
    return AdviceView(
        source=advice.source,
        players=view.players,
        scale=scale_of(view),
        cup_sizes=list(telling_cups(view)),
        palifico=view.rules.palifico_round,
        seat=view.seat,
        dice=sorted(view.dice or ()),
        last=str(last) if last else None,
        history=[EarlierMoveView(seat, str(move)) for seat, move in view.history],
        moves=list(map(_choice, advice.moves)),
        cups=[_cup(view, cup) for cup in callers],
        known=list(advice.known),
        notes=list(map(_reason, advice.notes)),
        explorer_rules=str(rules) if (rules := rules_to_explore(view)) else None,
    )


def _choice(choice: Choice) -> ChoiceView:
    return ChoiceView(
        move=written(choice.move),
        probability=choice.probability,
        win=choice.win,
        value=choice.value,
        cost=choice.cost,
        true=choice.true,
        reasons=list(map(_reason, choice.reasons)),
        win_range=list(choice.win_range) if choice.win_range else None,
    )


def _cup(view: DaHuaView, cup: Cup) -> CupView:
    faces = [
        CupFaceView(
            face=face,
            fair=round(fair_average(view, cup.seat, face), 3),
            at_least=[round(chance, 3) for chance in chances],
        )
        for face, chances in cup.at_least.items()
    ]
    return CupView(cup.seat, cup.wild, _reason(cup.reason), faces)


def _reason(reason: Reason) -> ReasonView:
    return ReasonView(reason.code, shown_fields(reason))
