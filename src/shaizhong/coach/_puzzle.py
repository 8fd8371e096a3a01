"""Puzzles: positions in which one move is clearly best, made up or from a player's own mistakes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random, SystemRandom
from typing import Final, NamedTuple

from msgspec import structs

from shaizhong.bots import get_bot
from shaizhong.bots._estimation import Figures, draw
from shaizhong.bots._internal import play_out
from shaizhong.coach._advice import Advice, advice_from
from shaizhong.coach._figures import (
    Sources,
    figures_for,
    from_brief_solve,
    sources_with,
    wants_exact,
)
from shaizhong.coach._opponents import Opponents, strangers
from shaizhong.coach._reasons import CannotCoach, exact_ways
from shaizhong.coach._review import JudgedMove
from shaizhong.dice import roll
from shaizhong.games import EXACT, Action, Call, DaHua, DaHuaRules, DaHuaView, Move, OpenMany
from shaizhong.games._internal import lowest_legal
from shaizhong.odds._internal import CallOdds
from shaizhong.solver import BadBook, Book
from shaizhong.solver._internal import numba_loads, trusted_book

SEEDS: Final = 1_000_000
_WRONG_CHOICES: Final = 3
#: A puzzle is looked for in at most this many rounds of a book's. Without one, the searches that
#: are made for it cover at most this many seats in all.
_MOST_ROUNDS: Final = 150
_MOST_SEATS_SEARCHED: Final = 600
#: Two players with no book get this many solves, and so many hands are tried in each.
_MOST_SOLVES: Final = 3
_HANDS_A_SOLVE: Final = 30
#: How often a position that the bare odds answer is set all the same.
_EASY_SHARE: Final = 0.15
#: The answer is played at least this often, and each other choice costs at least this much more.
_MIN_ANSWER_PROBABILITY: Final = 0.5
_MIN_COST_GAP: Final = 0.08
#: Nothing is better than the answer by more than this.
_TIE: Final = 0.005
#: Some wrong choice wins this often, or none would tempt anybody.
_MIN_DISTRACTOR_WIN: Final = 0.15


@dataclass(frozen=True)
class Puzzle:
    """A position with several moves to choose from, of which one is clearly best."""

    #: The same seed gives the same puzzle from the same book, or without one from the same release.
    seed: int
    view: DaHuaView
    #: In an order that gives nothing away.
    choices: tuple[Move, ...]
    answer: Move
    #: Every choice is among its moves.
    advice: Advice


class Mistake(NamedTuple):
    #: Its seed is its number among the player's mistakes, from 1.
    puzzle: Puzzle
    made: JudgedMove


def puzzle(
    rules: DaHuaRules | str | None = None,
    *,
    seed: int | None = None,
    book: Book | None = None,
    players: int | None = None,
) -> Puzzle:
    """A position, some moves to choose from, and the answer.

    There are two players, unless ``rules`` give dice to more seats. Their answer is the book's, or
    a solve's. With more players it is the best move among strangers, and a match is at any stage
    unless ``rules`` give ``dice-left``.
    """
    return numbered_puzzle(rules, seed, book, players, ranges=True)


def numbered_puzzle(
    rules: DaHuaRules | str | None,
    seed: int | None,
    book: Book | None,
    players: int | None,
    *,
    ranges: bool,
) -> Puzzle:
    rules = book.rules if rules is None and book else DaHuaRules.parse(rules or "")
    if players is None:
        players = rules.fixed_players or 2
    DaHua.start(players, rules)
    if book and players != 2:
        raise BadBook("book_is_for_two", players=players)
    sources = sources_with(book)._replace(solve=from_brief_solve)
    seed = SystemRandom().randrange(SEEDS) if seed is None else seed
    rng, first = Random(seed), DaHua.start(players, rules).view(0)
    if not (wants_exact(first, strangers(first)) and numba_loads()):
        positions, sources = _by_estimate(rules, players, rng), Sources()
    elif book := book or trusted_book(rules):
        positions = _by_book(book, rules, sources, rng)
    else:
        positions = _by_solve(rules, sources, rng)
    found: tuple[Figures, list[Move]] | None = None
    for figures in positions:
        if wrong := _distractors(figures):
            found = found if found and len(found[1]) > len(wrong) else (figures, wrong)
            if _is_worth_setting(figures, wrong, rng):
                break
    if found is None:
        raise CannotCoach("no_puzzles", rules=str(rules))
    view = found[0].view
    return _posed(seed, view, strangers(view), sources, found[1], ranges)


def mistakes_in(moves: Iterable[JudgedMove], *, ranges: bool = True) -> Iterator[Mistake]:
    """The costliest first. The move that was made is among the choices."""
    # Letting a call stand is not a move to pick.
    faults = [m for m in moves if m.grade in ("mistake", "blunder") and m.best is not None]
    for number, made in enumerate(sorted(faults, key=lambda move: -move.cost), 1):
        view, opponents, sources = made._decision.view, made._decision.opponents, made._sources
        figures = figures_for(view, opponents, sources, lowest_legal(view.calling))
        others = [move for move in _most_tempting(figures) if move != made.move]
        wrong = [made.move, *others[: _WRONG_CHOICES - 1]]
        yield Mistake(_posed(number, view, opponents, sources, wrong, ranges), made)


def _posed(
    seed: int,
    view: DaHuaView,
    opponents: Opponents,
    sources: Sources,
    wrong: Collection[Move],
    ranges: bool,
) -> Puzzle:
    figures = figures_for(view, opponents, sources, wrong)
    assert figures.best is not None
    choices = tuple(move for move in view.legal_moves if move == figures.best or move in wrong)
    return Puzzle(seed, view, choices, figures.best, advice_from(figures, opponents, ranges=ranges))


def _by_book(book: Book, rules: DaHuaRules, sources: Sources, rng: Random) -> Iterator[Figures]:
    """Positions from the book's play against itself."""
    for _ in range(_MOST_ROUNDS):
        if views := [view for view in _round(book, rules, rng) if _is_open_question(view)]:
            view = rng.choice(views)
            if exact := sources.book(view):
                yield _with_every_move(exact)


def _by_solve(rules: DaHuaRules, sources: Sources, rng: Random) -> Iterator[Figures]:
    """Positions late in a round, which are quick to solve. One solve serves every hand."""
    bots, late = [get_bot("novice")] * 2, []
    for _ in range(_MOST_ROUNDS // 10):
        *_, (*_, before), _ = play_out(_dealt(_at_any_stage(rules, 2, rng), 2, rng), bots, rng)
        late.append(before.view(before.turn))
    late = [view for view in late if len(view.calling.legal_calls) >= _WRONG_CHOICES] or late
    late.sort(key=lambda view: len(view.calling.legal_calls))
    for view in late[len(late) // 4 :][:_MOST_SOLVES]:
        for _ in range(_HANDS_A_SOLVE):
            if not (exact := sources.book(view) or sources.solve(view)):
                break
            if _is_open_question(view):
                yield _with_every_move(exact)
            hand = roll(len(view.dice or ()), rng, rules.sides)
            view = structs.replace(view, dice=tuple(sorted(hand)))


def _with_every_move(exact: Figures) -> Figures:
    view = exact.view
    return figures_for(view, strangers(view), Sources(lambda _: exact), set(view.legal_moves))


def _by_estimate(rules: DaHuaRules, players: int, rng: Random) -> Iterator[Figures]:
    """Positions from rounds in which everybody follows the advice."""
    searches, game = _MOST_SEATS_SEARCHED // players, None
    while searches > 0:
        if game is None or game.over:
            game = _dealt(_at_any_stage(rules, players, rng), players, rng)
            searches -= 2  # A match's round may have rules of its own to tabulate.
        view = game.view(game.turn)
        figures = figures_for(view, strangers(view), Sources())
        if _is_open_question(view) and _is_clear(figures):
            raises = lowest_legal(view.calling)
            yield figures_for(view, strangers(view), Sources(), raises)
            searches -= len(raises)
        move = draw(figures.policy, rng)
        assert move is not None
        game, searches = game.apply(game.turn, move), searches - 1


def _at_any_stage(rules: DaHuaRules, players: int, rng: Random) -> DaHuaRules:
    """Most rounds of a match are played with short cups."""
    if rules.lose != "die" or rules.dice_left:
        return rules
    left = tuple(rng.randint(1, full) for full in rules.dice_per_seat(players))
    return replace(rules, dice_left=left)


def _dealt(rules: DaHuaRules, players: int, rng: Random) -> DaHua:
    cups = [roll(count, rng, rules.sides) for count in rules.dice_per_seat(players)]
    return DaHua.deal([sorted(cup) for cup in cups], rules)


def _round(book: Book, rules: DaHuaRules, rng: Random) -> Iterator[DaHuaView]:
    """The view before each move of one round."""
    game = _dealt(rules, 2, rng)
    if rules.straight == "reshake" and any(rules.is_straight(cup or ()) for cup in game.cups):
        return
    while not game.over:
        yield (view := game.view(game.turn))
        game = game.apply(game.turn, draw(book.policy(view), rng))


def _is_open_question(view: DaHuaView) -> bool:
    """Whether there is a call to answer that could still be false, and could be true."""
    last, call_odds = view.calling.last, CallOdds(view.dice or (), view.players, view.rules)
    return last is not None and call_odds.ways(last) > 0 and len(view.legal_moves) > 1


def _is_clear(figures: Figures) -> bool:
    """Whether the coach is sure of its answer."""
    answer = figures.best
    if figures.policy[answer] < _MIN_ANSWER_PROBABILITY or figures.cost(answer) > _TIE:
        return False
    # Leaving out an open that is as good as the answer would make the question a false one.
    return answer is Action.OPEN or _is_clearly_worse(figures, Action.OPEN)


def _is_clearly_worse(figures: Figures, move: Move) -> bool:
    return figures.cost(move) >= figures.cost(figures.best) + _MIN_COST_GAP


def _distractors(figures: Figures) -> list[Move]:
    return _most_tempting(figures)[:_WRONG_CHOICES] if _is_clear(figures) else []


def _most_tempting(figures: Figures) -> list[Move]:
    """The wrong challenges, and then the wrong raises that look safest by the dice alone."""
    view = figures.view
    worse = [m for m in view.legal_moves if m in figures.by_move and _is_clearly_worse(figures, m)]
    call_odds = CallOdds(view.dice or (), view.players, view.rules)
    calls = sorted(
        (m for m in worse if isinstance(m, Call)), key=lambda call: -call_odds.ways(call)
    )
    actions = [move for move in worse if not isinstance(move, Call | OpenMany)]
    several = [move for move in worse if isinstance(move, OpenMany)]
    return [*actions, *several[:1], *filter(call_odds.ways, calls)]


def _is_worth_setting(figures: Figures, wrong: Sequence[Move], rng: Random) -> bool:
    """A small game may have no such position, and then any will do."""
    view, wins = figures.view, [figures.by_move[move].win for move in wrong]
    # Fewer choices would hint that the answer is to open.
    if len(wrong) < _WRONG_CHOICES or max(wins) < _MIN_DISTRACTOR_WIN:
        return False
    choices = [move for move in view.legal_moves if move == figures.best or move in wrong]
    return _by_bare_odds(view, choices) != figures.best or rng.random() < _EASY_SHARE


def _by_bare_odds(view: DaHuaView, choices: Sequence[Move]) -> Move:
    """The choice of a player who takes no notice of the calls."""
    call_odds, last = CallOdds(view.dice or (), view.players, view.rules), view.calling.last
    assert last is not None

    def safe_ways(move: Move) -> int:
        if isinstance(move, Call):
            return call_odds.ways(move)
        return (
            exact_ways(call_odds, last)
            if move is EXACT
            else call_odds.shakes - call_odds.ways(last)
        )

    return max(choices, key=safe_ways)
