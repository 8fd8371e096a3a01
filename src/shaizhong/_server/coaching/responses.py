"""The JSON that the coach's routes send to the page. Importing it does not import the coach."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

_Source: TypeAlias = Literal["book", "solve", "estimate"]


class ReasonView(Struct, frozen=True):
    """A sentence, which the page puts into words."""

    code: str
    fields: dict[str, Any]


class ChoiceView(Struct, frozen=True):
    #: A written move, or "wait".
    move: str
    probability: float
    win: float
    value: float
    cost: float
    true: float
    reasons: list[ReasonView]


class CupFaceView(Struct, frozen=True):
    face: int
    #: How many a cup would hold on average, if its calls told nothing.
    fair: float
    at_least: list[float]


class CupView(Struct, frozen=True):
    seat: int
    wild: bool
    reason: ReasonView
    faces: list[CupFaceView]


class EarlierMoveView(Struct, frozen=True):
    seat: int
    move: str


class AdviceView(Struct, frozen=True):
    """A position, and the advice on it."""

    source: _Source
    players: int
    #: What a value weighs: only the chance of not losing, the stakes too, or the whole match.
    scale: Literal["win", "stake", "match"]
    #: By seat. Empty unless this is a match, or the cups differ.
    cup_sizes: list[int]
    palifico: bool
    seat: int
    dice: list[int]
    last: str | None
    history: list[EarlierMoveView]
    moves: list[ChoiceView]
    cups: list[CupView]
    #: The seats whose past rounds the figures use.
    known: list[int]
    notes: list[ReasonView]
    #: What the explorer needs besides the history. None where it cannot show the position.
    explorer_rules: str | None


class _ReviewedMove(Struct, frozen=True):
    round: int
    number: int
    player: str
    move: str


class SkippedMoveView(_ReviewedMove, frozen=True):
    why: Literal["void", "auto", "spoken", "unseen"]


class JudgedMoveView(_ReviewedMove, frozen=True):
    cost: float
    grade: Literal["good", "slip", "mistake", "blunder"]
    best: str
    source: _Source
    names: list[str]
    advice: AdviceView


class ProgressView(Struct, frozen=True):
    """Through the positions that have to be solved afresh."""

    done: int
    total: int


class PendingView(Struct, frozen=True):
    """Work is under way, and the page is to ask again."""

    progress: ProgressView | None = None
    pending: bool = True


class HintView(Struct, frozen=True):
    advice: AdviceView
    pending: bool = False


class RoundReviewView(Struct, frozen=True):
    # msgspec has no union of Structs without a tag, so the title gives the page its type.
    moves: list[Annotated[_ReviewedMove, Meta(title="JudgedMove | SkippedMove")]]
    pending: bool = False


class EveningView(Struct, frozen=True):
    judged: int
    good: int
    estimated: int
    mean_cost: float
    since: int | None
    costliest: list[JudgedMoveView]
    pending: bool = False


class PuzzleView(Struct, frozen=True):
    choices: list[str]
    answer: str
    advice: AdviceView
    presets: list[str]


class MistakeView(Struct, frozen=True):
    puzzle: PuzzleView
    round: int
    names: list[str]
    #: By seat, the kind of each bot.
    bots: list[str | None]
    played: str


class MistakesView(Struct, frozen=True):
    #: The costliest first.
    mistakes: list[MistakeView]
    pending: bool = False


class GuaranteeView(Struct, frozen=True):
    #: None where master has no book.
    exploitability: float | None


#: These are never ``pending``, and their figures stand.
FinalView: TypeAlias = HintView | RoundReviewView | EveningView | MistakesView
