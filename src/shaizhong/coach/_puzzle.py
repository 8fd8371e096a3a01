"""Puzzles: positions in which the tempting move is wrong, and a rating for those who try them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice
from random import Random, SystemRandom
from typing import Final, Literal, NamedTuple, TypeAlias, cast, get_args

from msgspec import structs

from shaizhong.bots import get_bot
from shaizhong.bots._estimation import Figures, draw
from shaizhong.bots._internal import play_out
from shaizhong.coach._advice import Advice, advice_from
from shaizhong.coach._figures import BRIEF_EFFORT, exact_for, figures_for, wants_exact
from shaizhong.coach._opponents import Opponents, strangers
from shaizhong.coach._reasons import CannotCoach, bare_odds
from shaizhong.coach._review import Fault, JudgedMove, fault_of
from shaizhong.dice import roll
from shaizhong.games import Action, Call, DaHua, DaHuaRules, DaHuaView, Move, OpenMany
from shaizhong.games._internal import lowest_legal
from shaizhong.solver import BadBook, Book
from shaizhong.solver._internal import numba_loads, trusted_book

#: The mistake that a puzzle invites. ``other call`` is any wrong call where another call is right.
_Trap: TypeAlias = Fault | Literal["other call"]

#: The rating of an ordinary player, who solves half of the puzzles of this difficulty.
FIRST_RATING: Final = 1500
#: Elo's K. The page rates its player by the same sum, in web/js/coach/progress.js.
_RATING_STEP: Final = 40
#: A puzzle this near to a rating suits it, and so many puzzles are tried for one that does.
_NEAR: Final = 100
_MOST_CANDIDATES: Final = 8

_SEEDS: Final = 1_000_000
#: By topic, the traps that a seed draws from, so that the topic does not give the answer away.
#: Every other topic has itself as its only trap.
_TRAPS: Final[dict[str | None, tuple[_Trap, ...]]] = {
    None: ("opens-late", "opens-early", "opens-early", "other call", "other call"),
    "opens-late": ("opens-late",) * 3 + ("opens-early",),
    "opens-early": ("opens-early",) * 3 + ("opens-late",),
    "creeps": ("creeps",) * 3 + ("jumps",),
    "jumps": ("jumps",) * 3 + ("creeps",),
}
#: These are looked for in a round's first two turns. The rest cost most in its last two.
_EARLY: Final = ("creeps", "zhai")
#: Ordinary players, whose choices say which move tempts and how hard the answer is to find.
_PANEL: Final = ("novice",) * 6 + ("odds", "reader") * 2
#: A move tempts if this many of them make it.
_MIN_VOTES: Final = 3
#: They seldom make some mistakes. For those, a move tempts if it costs no more than this.
_MOST_TEMPTING_COST: Final = 0.3
_WRONG_CHOICES: Final = 3
#: The answer is played at least this often, and each other choice costs at least this much more.
_MIN_ANSWER_PROBABILITY: Final = 0.5
_MIN_COST_GAP: Final = 0.08
#: Nothing is better than the answer by more than this.
_TIE: Final = 0.005
#: At a table, the answer "open" is looked for only where the call's bare odds are within these.
#: Anybody would open a less likely one, and a likelier one is seldom worth opening.
_DOUBTFUL: Final = (0.05, 0.3)

#: The most work that one seed may do. Looking at a position counts 1, and so does playing so many
#: moves. A search counts its seats, and again for every four moves that it is asked about.
_MOST_WORK: Final = 600
_MOVES_A_WORK: Final = 16
#: Looking up exact figures counts this much.
_LOOK_UP_WORK: Final = 4
#: Two players with no book get this many solves, and so many hands are tried in each.
_MOST_SOLVES: Final = 3
_HANDS_A_SOLVE: Final = 30
#: Each stage of a match has tables of its own to work out, so it serves this many rounds.
_ROUNDS_A_STAGE: Final = 15


@dataclass(frozen=True)
class Puzzle:
    """A position with several moves to choose from, of which one is clearly best."""

    #: With the same topic it gives the same puzzle, from the same book or the same release.
    seed: int
    #: As they were asked for, and so without the stage of a match that was drawn for it.
    rules: str
    view: DaHuaView
    #: In an order that gives nothing away.
    choices: tuple[Move, ...]
    answer: Move
    #: Every choice is among its moves.
    advice: Advice
    #: The wrong choice that ordinary players make most, or that shows the topic asked for.
    tempting: Move
    #: The rating of a player who would solve it half of the time.
    difficulty: int
    #: The kind of mistake that the tempting move is.
    topic: Fault
    #: The player's own move that it is made from, if any.
    mistake: JudgedMove | None = field(default=None, repr=False)

    def rating_after(self, rating: float, choice: Move) -> float:
        """The Elo rating of a player who had ``rating``, and made this choice."""
        expected = 1 / (1 + 10 ** ((self.difficulty - rating) / 400))
        return float(rating + _RATING_STEP * ((choice == self.answer) - expected))


class _Candidate(NamedTuple):
    """A position with a clear answer, before its other choices are worked out."""

    seed: int
    figures: Figures
    exact: Figures | None
    votes: Counter[Move | None]
    tempting: Move

    @property
    def difficulty(self) -> int:
        """A straight line, fitted to how often bar styles outside the panel found the answer."""
        found = self.votes[self.figures.best] / len(_PANEL)
        cost = min(self.figures.cost(self.tempting), 0.6)
        return round(max(1900 - 1100 * found - 350 * cost, 1000))


def puzzle(
    rules: DaHuaRules | str | None = None,
    *,
    seed: int | None = None,
    book: Book | None = None,
    players: int | None = None,
    rating: float | None = None,
    topic: str | None = None,
) -> Puzzle:
    """A position, some moves to choose from, and the answer.

    There are two players, unless ``rules`` give dice to more seats. A match is at any stage,
    unless ``rules`` give ``dice-left``.

    A ``topic`` is a kind of mistake to practise, such as a lesson's ``fault``. With a player's
    ``rating`` it is a puzzle that suits, from ``seed`` on, and its own ``seed`` gives it again.
    """
    rules = book.rules if rules is None and book else DaHuaRules.parse(rules or "")
    if players is None:
        players = rules.fixed_players or 2
    if topic not in (None, *get_args(Fault)):
        raise CannotCoach("no_such_topic", topic=topic, topics=list(get_args(Fault)))
    first = SystemRandom().randrange(_SEEDS) if seed is None else seed
    hunt = _Hunt(rules, players, book, _trap_for(first, topic))
    best = hunt.candidate(first)
    # The rest have the same trap, since the answer to a hard puzzle would otherwise never be open.
    alike = (each for each in count(first + 1) if _trap_for(each, topic) == hunt.trap)
    for later in islice(alike, 0 if rating is None else _MOST_CANDIDATES - 1):
        assert rating is not None
        if (best and abs(best.difficulty - rating) <= _NEAR) or hunt.is_long:
            break
        found = filter(None, [best, hunt.candidate(later)])
        best = min(found, key=lambda each: abs(each.difficulty - rating), default=None)
    if best is None:
        raise CannotCoach("no_puzzles", rules=str(rules))
    return _posed(best, rules, strangers(best.figures.view))


def mistakes_in(moves: Iterable[JudgedMove]) -> Iterator[Puzzle]:
    """A puzzle from each mistake or blunder, the costliest first. Their seeds count from 1."""
    # Letting a call stand is not a move to pick.
    faults = [m for m in moves if m.grade in ("mistake", "blunder") and m.best is not None]
    for number, made in enumerate(sorted(faults, key=lambda move: -move.cost), 1):
        votes = _votes(made.view, Random(number))
        candidate = _Candidate(number, made._figures, made._exact, votes, made.move)
        posed = _posed(candidate, made.view.rules.at_match_start(), made._opponents)
        yield replace(posed, mistake=made)


def _posed(candidate: _Candidate, rules: DaHuaRules, opponents: Opponents) -> Puzzle:
    seed, figures, exact, _, tempting = candidate
    view, answer = figures.view, figures.best
    assert answer is not None
    raises = lowest_legal(view.calling) if view.calling.challenger is None else ()
    wider = figures_for(view, opponents, exact, [tempting, *raises])
    wrong = [*dict.fromkeys([tempting, *_wrong_moves(wider)])][:_WRONG_CHOICES]
    choices = tuple(move for move in view.legal_moves if move == answer or move in wrong)
    # Asking about a move changes no other's figures, so those that were not used can be dropped.
    listed = {m: each for m, each in wider.by_move.items() if m in figures.by_move or m in choices}
    advice = advice_from(wider._replace(by_move=listed), opponents)
    difficulty, topic = candidate.difficulty, fault_of(figures, tempting)
    return Puzzle(seed, str(rules), view, choices, answer, advice, tempting, difficulty, topic)


class _Hunt:
    """Looks through positions at one table for a trap, and counts the work that it has done."""

    def __init__(self, rules: DaHuaRules, players: int, book: Book | None, trap: _Trap) -> None:
        first = DaHua.start(players, rules).view(0)
        if book and players != 2:
            raise BadBook("book_is_for_two", players=players)
        self._rules, self._players, self.trap = rules, players, trap
        self._turns = slice(2) if trap in _EARLY else slice(-2, None)
        self._is_exact = wants_exact(first, strangers(first)) and numba_loads()
        self._book = (book or trusted_book(rules)) if self._is_exact else None
        effort = 0 if self._book else BRIEF_EFFORT
        self._exact_for = partial(exact_for, opponents=strangers(first), book=book, effort=effort)
        self._work = 0

    @property
    def is_long(self) -> bool:
        """Whether it has done too much to try another seed."""
        return self._work > _MOST_WORK // 2

    def candidate(self, seed: int) -> _Candidate | None:
        """This seed's first position with the trap. A small game may have none, and then any
        position with a clear answer will do.
        """
        rng, trap, limit, second_best = Random(seed), self.trap, self._work + _MOST_WORK, None
        for view in self._positions(rng):
            if self._work >= limit:
                break
            self._work += 1
            if not (_is_open_question(view) or (trap in _EARLY and not view.history)):
                continue
            votes = _votes(view, rng)
            tried = _moves_to_try(trap, view, votes)
            if second_best and not _may_have(trap, view, tried):
                continue
            self._work += _LOOK_UP_WORK if self._is_exact else self._players * (1 + len(tried) // 4)
            exact = self._exact_for(view)
            if self._is_exact and not exact:
                continue  # a hint would solve it, and might disagree
            figures = figures_for(view, strangers(view), exact, tried)
            if not (_is_clear(figures) and (wrong := _wrong_moves(figures))):
                continue
            wrong.sort(key=lambda move: -votes[move])
            if trap not in _TRAPS[None]:
                wrong.sort(key=lambda move: not _is_lure(trap, figures, move))
            found = _Candidate(seed, figures, exact, votes, wrong[0])
            # Exact is the answer mostly where every move is desperate, which teaches little.
            is_good = found.tempting in tried and figures.best is not Action.EXACT
            if is_good and _may_have(trap, view, tried) and _is_lure(trap, figures, wrong[0]):
                return found
            if is_good or not second_best:
                second_best = found
        return second_best

    def _positions(self, rng: Random) -> Iterator[DaHuaView]:
        if self._book:
            return self._in_book(self._book, rng)
        return self._solved(rng) if self._is_exact else self._in_play(rng)

    def _in_play(self, rng: Random) -> Iterator[DaHuaView]:
        """Turns from rounds among ordinary players."""
        while True:
            rules = _at_any_stage(self._rules, self._players, rng)
            self._work += 0 if rules is self._rules else 2 * self._players
            for _ in range(_ROUNDS_A_STAGE):
                kinds = rng.choices(("novice", "novice", "reader", "bluffer"), k=self._players)
                start = _dealt(rules, self._players, rng)
                games = [game for *_, game in play_out(start, list(map(get_bot, kinds)), rng)]
                self._work += len(games) // _MOVES_A_WORK
                turns = [game for game in games[:-1] if game.calling.challenger is None]
                turns = [start, *turns][self._turns]
                # These bots seldom say pi, so the choice of how to answer one is added.
                last = turns[-1]
                if self.trap == "side-bets" and Action.PI in last.view(last.turn).legal_moves:
                    turns.append(last.apply(last.turn, Action.PI))
                yield from (game.view(game.turn) for game in turns)

    def _in_book(self, book: Book, rng: Random) -> Iterator[DaHuaView]:
        """Turns from rounds that the book plays against itself."""
        for _ in range(_MOST_WORK):
            yield from list(_round(book, self._rules, rng))[self._turns]

    def _solved(self, rng: Random) -> Iterator[DaHuaView]:
        """Positions late in a round, which are quick to solve. One solve serves every hand."""
        self._work += _MOST_WORK // 2
        late = list(islice(self._in_play(rng), 2 * _ROUNDS_A_STAGE))
        late = [view for view in late if len(view.calling.legal_calls) >= _WRONG_CHOICES] or late
        late.sort(key=lambda view: len(view.calling.legal_calls))
        for view in late[len(late) // 8 :][:_MOST_SOLVES]:
            for _ in range(_HANDS_A_SOLVE):
                if not self._exact_for(view):
                    break
                yield view
                hand = roll(len(view.dice or ()), rng, view.rules.sides)
                view = structs.replace(view, dice=tuple(sorted(hand)))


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
    """Whether there is a call to answer that could be true, and more than one answer to it."""
    last = view.calling.last
    return last is not None and bare_odds(view, last) > 0 and len(view.legal_moves) > 1


def _votes(view: DaHuaView, rng: Random) -> Counter[Move | None]:
    return Counter(get_bot(name).choose(view, rng) for name in _PANEL)


def _trap_for(seed: int, topic: str | None) -> _Trap:
    return Random(f"trap {seed}").choice(_TRAPS.get(topic, (cast(Fault, topic),)))


def _moves_to_try(trap: _Trap, view: DaHuaView, votes: Counter[Move | None]) -> list[Move]:
    """The panel's favourites. For a rarer mistake, any move but a call that is plainly too high."""
    if trap in _TRAPS[None]:
        return [move for move, times in votes.items() if move and times >= _MIN_VOTES]
    least = {(call.face, call.zhai): call.quantity for call in lowest_legal(view.calling)}
    most_above = 2 if trap == "jumps" else 0
    return [
        move
        for move in view.legal_moves
        if not isinstance(move, Call) or move.quantity <= least[move.face, move.zhai] + most_above
    ]


def _is_lure(trap: _Trap, figures: Figures, wrong: Move) -> bool:
    """Whether this wrong move is the trap's mistake, and one that a player might make."""
    if trap == "other call":
        return isinstance(figures.best, Call) and isinstance(wrong, Call)
    is_plausible = trap in _TRAPS[None] or figures.cost(wrong) <= _MOST_TEMPTING_COST
    return is_plausible and fault_of(figures, wrong) == trap


def _may_have(trap: _Trap, view: DaHuaView, tried: list[Move]) -> bool:
    """A quick test, which saves searching most of the positions that do not have the trap."""
    if trap == "opens-early":
        return Action.OPEN in tried
    has_raise = any(isinstance(move, Call) for move in tried)
    if trap == "opens-late" and view.players > 2 and (last := view.calling.last):
        return has_raise and _DOUBTFUL[0] < bare_odds(view, last) < _DOUBTFUL[1]
    return has_raise


def _is_clear(figures: Figures) -> bool:
    """Whether the coach is sure of its answer."""
    answer = figures.best
    if figures.policy[answer] < _MIN_ANSWER_PROBABILITY or figures.cost(answer) > _TIE:
        return False
    # Leaving out an open that is as good as the answer would make the question a false one.
    may_open = Action.OPEN in figures.by_move
    return answer is Action.OPEN or not may_open or _is_clearly_worse(figures, Action.OPEN)


def _is_clearly_worse(figures: Figures, move: Move) -> bool:
    return figures.cost(move) >= figures.cost(figures.best) + _MIN_COST_GAP


def _wrong_moves(figures: Figures) -> list[Move]:
    """The wrong challenges, and then the wrong raises that look safest by the dice alone."""
    view = figures.view
    worse = [m for m in view.legal_moves if m in figures.by_move and _is_clearly_worse(figures, m)]
    odds = {move: bare_odds(view, move) for move in worse if isinstance(move, Call)}
    actions = [move for move in worse if not isinstance(move, Call | OpenMany)]
    several = [move for move in worse if isinstance(move, OpenMany)]
    return [*actions, *several[:1], *sorted(odds, key=lambda call: -odds[call])]
