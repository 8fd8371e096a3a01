"""What a client may ask of a table, as it comes over the socket."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

CommandId: TypeAlias = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,40}\Z")]


class HouseChoices(Struct, frozen=True, kw_only=True):
    """Settings to change. Those left out stay as they are."""

    game: str | None = None
    rules: str | None = None
    spoken: bool | None = None
    clock: int | None = None
    unit: str | None = None
    locked: bool | None = None
    hints: bool | None = None
    end_after_rounds: int | None = None
    end_after_minutes: int | None = None
    end_at_penalties: int | None = None


class NewTable(HouseChoices, frozen=True):
    name: str
    bots: tuple[str, ...] = ()
    start: bool = False


class _Command(Struct, frozen=True, tag_field="type"):
    id: CommandId


class Join(_Command, frozen=True, tag="join"):
    name: str = ""


class Claim(_Command, frozen=True, tag="claim"):
    player: int


class Rename(_Command, frozen=True, tag="rename"):
    name: str


class Leave(_Command, frozen=True, tag="leave"):
    pass


class AddGuest(_Command, frozen=True, tag="add_guest"):
    name: str


class Start(_Command, frozen=True, tag="start"):
    round: int
    keep_order: bool = False


class ThrowForOrder(_Command, frozen=True, tag="throw_for_order"):
    round: int


class MakeMove(_Command, frozen=True, tag="move"):
    round: int
    step: int
    move: str
    player: int | None = None


class Say(_Command, frozen=True, tag="say"):
    round: int
    step: int
    text: str


class SpokenCall(Struct, frozen=True):
    caller: int
    call: str


class OpenSpoken(_Command, frozen=True, tag="open_spoken"):
    round: int
    caller: int
    call: str
    stake: int = 1
    gave_up: bool = False
    challenger: int | None = None
    reversals: int = 0
    #: The other calls that are opened, the latest first.
    earlier: tuple[SpokenCall, ...] = ()
    exact: bool = False


class Configure(HouseChoices, frozen=True, tag_field="type", tag="configure"):
    id: CommandId


class AddBot(_Command, frozen=True, tag="add_bot"):
    bot: str


class Remove(_Command, frozen=True, tag="remove"):
    player: int


class Reorder(_Command, frozen=True, tag="reorder"):
    players: tuple[int, ...]


class HandToBot(_Command, frozen=True, tag="hand_to_bot"):
    player: int
    bot: str = "odds"


class MoveOn(_Command, frozen=True, tag="move_on"):
    round: int
    step: int
    players: tuple[int, ...] | None = None


class MakeHost(_Command, frozen=True, tag="make_host"):
    player: int


class Void(_Command, frozen=True, tag="void"):
    round: int


class AnswerClaim(_Command, frozen=True, tag="answer_claim"):
    claim: int
    grant: bool


class End(_Command, frozen=True, tag="end"):
    pass


HostCommand: TypeAlias = (
    Configure | AddBot | Reorder | HandToBot | MoveOn | MakeHost | Void | AnswerClaim | End
)
Command: TypeAlias = (
    Join
    | Claim
    | Rename
    | Leave
    | AddGuest
    | Start
    | ThrowForOrder
    | MakeMove
    | Say
    | OpenSpoken
    | Remove
    | HostCommand
)
