"""The JSON of a table's tells. Importing it does not import the coach."""

from msgspec import Struct


class EvidenceView(Struct, frozen=True):
    count: int
    spots: int
    sound: float


class TellView(Struct, frozen=True):
    habit: str
    evidence: EvidenceView
    #: These two are filled in for the asker's own habits alone.
    evenings: list[EvidenceView]
    cost: float | None


class HabitsView(Struct, frozen=True):
    player: int
    rounds: int
    tells: list[TellView]
    too_few_moves: bool
    too_few_dice: bool


class TellsView(Struct, frozen=True):
    #: The asker comes first.
    players: list[HabitsView]
    #: The first round looked at, if earlier ones were left out.
    since: int | None
