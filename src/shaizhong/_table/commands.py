"""Who may send which command, and the commands that make a table and choose its settings.

A command is one class, with the fields that come over the socket and a ``carry_out`` that checks
them and emits events. To add one, write it beside its kind and list it here.
"""

from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import fields, replace

from shaizhong._table import events, hosting, playing, seating
from shaizhong._table.games import part_for
from shaizhong._table.seating import clean_label
from shaizhong._table.transaction import CommandId, Refused, Transaction
from shaizhong.errors import BadRules
from shaizhong.games import parse_rules

_CLOCK_SECONDS: Final = range(5, 601)
_HIGHEST_EVENING_LIMIT: Final = 1000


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


class Configure(HouseChoices, frozen=True, tag_field="type", tag="configure"):
    id: CommandId

    def carry_out(self, tx: Transaction) -> None:
        if self == Configure(id=self.id):
            raise Refused("nothing_to_set")
        _configure(tx, self)


_FromAnybody: TypeAlias = seating.Join | hosting.Claim
_FromPlayer: TypeAlias = (
    seating.Rename
    | seating.Leave
    | seating.AddGuest
    | seating.Remove
    | playing.Start
    | playing.ThrowForOrder
    | playing.MakeMove
    | playing.Say
    | playing.OpenSpoken
)
_FromHost: TypeAlias = (
    Configure
    | seating.AddBot
    | seating.Reorder
    | seating.HandToBot
    | hosting.MakeHost
    | hosting.AnswerClaim
    | playing.MoveOn
    | playing.Void
    | playing.End
)
Command: TypeAlias = _FromAnybody | _FromPlayer | _FromHost


def decide(tx: Transaction, token_hash: str, command: Command) -> None:
    """Raises a ShaizhongError to refuse, and the transaction must then be thrown away."""
    if isinstance(command, _FromAnybody):
        command.carry_out(tx, token_hash)
    elif (sender := tx.table.holder(token_hash)) is None:
        raise Refused("not_seated")
    elif isinstance(command, _FromPlayer):
        command.carry_out(tx, sender)
    else:
        seating.check_host(tx.table, sender)
        command.carry_out(tx)
    if isinstance(command, seating.Join | seating.Leave | seating.Remove):
        hosting.replace_absent_host(tx)


def create_table(tx: Transaction, token_hash: str, request: NewTable) -> None:
    seating.seat_person(tx, token_hash, request.name)
    tx.emit(events.MadeHost(tx.table.seated[0].id))
    _configure(tx, request)
    for bot in request.bots:
        seating.seat_bot(tx, bot)
    if request.start:
        tx.begin(playing.fresh_round(tx.table))


def _configure(tx: Transaction, chosen: HouseChoices) -> None:
    old, settings = tx.table.house, tx.settings
    game = old.game if chosen.game is None else chosen.game
    kept_rules = old.rules if game == old.game else ""
    try:
        rules = parse_rules(game, kept_rules if chosen.rules is None else chosen.rules)
    except BadRules as error:
        if error.code == "option_range" and error.fields["option"] == "turns":
            error.fields["high"] = settings.max_turns
        raise
    # Stored rules that a new table would be refused must not block a change of other settings.
    if chosen.rules is not None or game != old.game:
        rules.check_for_new_game()
        part_for(game).check_rules(rules, settings)
    if chosen.clock and chosen.clock not in _CLOCK_SECONDS:
        raise Refused("clock_range", low=_CLOCK_SECONDS[0], high=_CLOCK_SECONDS[-1])
    given = {each.name: getattr(chosen, each.name) for each in fields(HouseChoices)}
    house = replace(old, **{name: value for name, value in given.items() if value is not None})
    limits = house.end_after_rounds, house.end_after_minutes, house.end_at_penalties
    if not all(0 <= limit <= _HIGHEST_EVENING_LIMIT for limit in limits):
        raise Refused("night_limit_range", high=_HIGHEST_EVENING_LIMIT)
    if chosen.unit is not None:
        house = replace(house, unit=clean_label(chosen.unit, settings.max_name_length, "unit"))
    tx.emit(events.Configured(replace(house, rules=rules.in_full())))
