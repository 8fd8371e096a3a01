"""The JSON that the coach's routes send to the page. Importing it does not import the coach."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

_Source: TypeAlias = Literal["book", "solve", "estimate"]


class CoachReason(Struct, frozen=True):
    """A sentence, which the page puts into words."""

    code: str
    fields: dict[str, Any]


class CoachChoice(Struct, frozen=True):
    #: A written move, or "wait".
    move: str
    probability: float
    win: float
    value: float
    cost: float
    true: float
    reasons: list[CoachReason]


class CoachFace(Struct, frozen=True):
    face: int
    #: How many a cup would hold on average, if its calls told nothing.
    fair: float
    at_least: list[float]


class CoachCup(Struct, frozen=True):
    seat: int
    wild: bool
    reason: CoachReason
    faces: list[CoachFace]


class CoachHistoryMove(Struct, frozen=True):
    seat: int
    move: str


class CoachAdvice(Struct, frozen=True):
    """A position, and the advice on it."""

    source: _Source
    players: int
    has_pi: bool
    seat: int
    dice: list[int]
    last: str | None
    history: list[CoachHistoryMove]
    moves: list[CoachChoice]
    cups: list[CoachCup]


class _ReviewedMove(Struct, frozen=True):
    round: int
    number: int
    player: str
    move: str


class CoachSkippedMove(_ReviewedMove, frozen=True):
    why: Literal["void", "auto", "spoken", "unseen"]


class CoachJudgedMove(_ReviewedMove, frozen=True):
    cost: float
    grade: Literal["good", "slip", "mistake", "blunder"]
    best: str
    source: _Source
    names: list[str]
    advice: CoachAdvice


class CoachHint(Struct, frozen=True):
    advice: CoachAdvice
    pending: bool = False


class CoachRoundReview(Struct, frozen=True):
    moves: list[CoachJudgedMove | CoachSkippedMove]
    pending: bool = False


class CoachEveningReview(Struct, frozen=True):
    judged: int
    good: int
    estimated: int
    mean_cost: float
    since: int | None
    costliest: list[CoachJudgedMove]
    pending: bool = False


class CoachPuzzle(Struct, frozen=True):
    choices: list[str]
    answer: str
    advice: CoachAdvice
    #: Those that have a book.
    presets: list[str]


class CoachGuarantee(Struct, frozen=True):
    #: None where master has no book.
    exploitability: float | None


#: These are ``pending`` while asking again may bring better figures.
Improvable: TypeAlias = CoachHint | CoachRoundReview | CoachEveningReview
