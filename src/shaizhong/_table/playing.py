"""Starting rounds, moving in them, entering those that were called aloud, and breaking them off."""

from contextlib import suppress
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from shaizhong._table import automatic, events
from shaizhong._table.games import dahua
from shaizhong._table.seating import check_host, check_in_seat
from shaizhong._table.state import Player, RoundState, Table
from shaizhong._table.transaction import BaseCommand, Refused, Transaction, game_of
from shaizhong.errors import IllegalMove, ShaizhongError, Unreadable
from shaizhong.games import EXACT, Action, Call, DaHua, Game, Move, OpenMany
from shaizhong.games._internal import MIN_PLAYERS, ORDER, SHAKES, game_type, written_move
from shaizhong.notation._internal import read_move_in

#: In these phases seats move in any order, so that one's move does not make another's stale.
_SIMULTANEOUS_PHASES: Final = ("shaking", ORDER)


class Start(BaseCommand, frozen=True, tag="start"):
    round: int
    keep_order: bool = False

    def carry_out(self, tx: Transaction, sender: Player) -> None:
        table = tx.table
        if not table.round or table.ended or not sender.seated or dahua.abandons_match(table):
            check_host(table, sender)
        if self.round != table.round_number + 1:
            raise Refused("stale")
        if table.in_play:
            raise Refused("round_in_play")
        if (started := dahua.next_round_of_match(table)) and self.keep_order:
            raise Refused("no_order_to_keep")
        tx.begin(started or fresh_round(table, self.keep_order))


def fresh_round(table: Table, keep_order: bool = False) -> events.Started:
    """A round for whoever is seated now, under the host's present choices."""
    house = table.house
    kind = game_type(house.game)
    spoken = house.spoken and kind is DaHua
    players = tuple(
        player.id
        for player in table.seated
        if not (kind.has_secrets and player.owner) and (player.can_speak or not spoken)
    )
    if len(players) < MIN_PLAYERS:
        raise Refused("spoken_needs_people" if spoken else "too_few_players")
    if keep_order:
        players = _in_last_order(None if kind.in_rounds else table.round, players)
    last = table.round
    if last and last.void and table.previous and table.previous.void:
        last = table.previous  # the later round's starter was chosen by a result that is now void
    starter = _starter(last, house.game, players)
    match = dahua.first_standing(house.game, house.rules, players, starter)
    return events.Started(
        table.round_number + 1, house.game, house.rules, players, starter, spoken, keep_order, match
    )


def _in_last_order(last: RoundState | None, players: tuple[int, ...]) -> tuple[int, ...]:
    """The order of the Zui Lü or Chu Hong just played, with newcomers at the end."""
    bowl = last.end.bowl if last and last.end else None
    if bowl is None or any(len(tied) > 1 for tied in bowl.order):
        raise Refused("no_order_to_keep")
    stayed = tuple(player for (player,) in bowl.order if player in players)
    return stayed + tuple(player for player in players if player not in stayed)


def _starter(last: RoundState | None, game: str, players: tuple[int, ...]) -> int:
    """Whom the last round of this game chose, or the next seat if they have gone."""
    if last is None or last.start.game != game or not last.kind.in_rounds:
        return players[0]
    seats, chosen = last.players, last.start.starter
    if last.end and last.end.match and not last.void:
        seats, chosen = last.end.match.players, last.end.match.starter
    elif not last.void:
        with suppress(ShaizhongError):  # this release's referee may refuse a stored round
            if (seat := game_of(last).next_starter()) is not None:
                chosen = seats[seat]
    round_the_table = seats[seats.index(chosen) :] + seats[: seats.index(chosen)]
    return next((player for player in round_the_table if player in players), players[0])


class MakeMove(BaseCommand, frozen=True, tag="move"):
    round: int
    step: int
    move: str
    player: int | None = None

    def carry_out(self, tx: Transaction, sender: Player) -> None:
        mover = sender if self.player is None else tx.player(self.player)
        if sender.id not in (mover.id, mover.owner):
            raise Refused("not_your_seat")
        _, game = _current(tx, self.round, self.step)
        _play_for(tx, mover, _read_written(self.move, game))


class Say(BaseCommand, frozen=True, tag="say"):
    round: int
    step: int
    text: str

    def carry_out(self, tx: Transaction, sender: Player) -> None:
        if len(self.text) > (limit := tx.settings.max_call_length):
            raise Unreadable("too_long", limit=limit)
        _, game = _current(tx, self.round, self.step)
        _play_for(tx, sender, read_move_in(game, self.text))


class ThrowForOrder(BaseCommand, frozen=True, tag="throw_for_order"):
    """Make every throw that the order still needs."""

    round: int

    def carry_out(self, tx: Transaction, sender: Player) -> None:
        check_in_seat(sender)
        round_, game = _current(tx, self.round)
        if sender.id not in round_.players:
            raise Refused("not_dealt_in")
        if game.phase() != ORDER:
            raise Refused("stale")
        while tx.game and tx.game.phase() == ORDER:
            player = tx.position.awaited[0]
            tx.play(player, Action.ROLL, auto=player != sender.id)


class SpokenCall(Struct, frozen=True):
    caller: int
    call: str

    def read(self, game: DaHua) -> Call:
        if not isinstance(call := _read_written(self.call, game), Call):
            raise Unreadable("unreadable_move", text=self.call)
        return call


class OpenSpoken(BaseCommand, frozen=True, tag="open_spoken"):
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

    def carry_out(self, tx: Transaction, sender: Player) -> None:
        check_in_seat(sender)
        round_, game = _current(tx, self.round)
        if not (round_.start.spoken and isinstance(game, DaHua)):
            raise Refused("not_spoken")
        in_order = (*reversed(self.earlier), SpokenCall(self.caller, self.call))
        calls = [(said.caller, said.read(game)) for said in in_order]
        stakes = [1 << pis for pis in range(game.rules.max_stake.bit_length())]
        if self.stake not in stakes:
            raise IllegalMove("no_such_stake", choices=stakes)
        challenger = sender.id if self.challenger is None else self.challenger
        if sender.id not in (challenger, self.caller):
            raise Refused("not_your_challenge")
        # Nobody is asked to keep their dice in a spoken round: the calls show that they have.
        for seat in game.view(None).shaking:
            tx.play(round_.players[seat], Action.KEEP)
        for place, (caller, call) in enumerate(calls):
            reversals = 0 if place else self.reversals
            tx.make(events.Moved(caller, str(call), spoken=True, reversals=reversals))
        for turn, move in enumerate([*[Action.PI] * stakes.index(self.stake), self._last_word()]):
            tx.play(self.caller if turn % 2 else challenger, move)

    def _last_word(self) -> Move:
        if self.exact + self.gave_up + bool(self.earlier) > 1:
            detail = "give only one of `exact`, `gave_up` and `earlier`"
            raise Unreadable("bad_message", detail=detail)
        if self.earlier:
            return OpenMany(1 + len(self.earlier))
        return EXACT if self.exact else Action.GIVE_UP if self.gave_up else Action.OPEN


class MoveOn(BaseCommand, frozen=True, tag="move_on"):
    """Move for those named, or else for the awaited who are offline, or else for all awaited."""

    round: int
    step: int
    players: tuple[int, ...] | None = None

    def carry_out(self, tx: Transaction) -> None:
        _current(tx, self.round, self.step)
        table, awaited = tx.table, tx.position.awaited
        if self.players is None:
            away = [player for player in awaited if not table.is_online(table.players[player])]
            automatic.play_for(tx, away or awaited)
        elif named := [player for player in awaited if player in self.players]:
            automatic.play_for(tx, named)
        else:
            raise Refused("stale")


def _current(tx: Transaction, number: int, step: int | None = None) -> tuple[RoundState, Game]:
    """The round in play, if it is still where the sender saw it."""
    if (latest := tx.table.round) and (latest.end or number != latest.number):
        raise Refused("stale")
    round_, game = tx.in_play()
    if step not in (None, round_.step) and game.phase() not in _SIMULTANEOUS_PHASES:
        raise Refused("stale")
    return round_, game


def _read_written(text: str, game: Game) -> Move:
    """A move in its written form, except that a call of 1s need not say that it is zhai."""
    move = written_move(text)
    has_zhai = isinstance(game, DaHua) and game.rules.wild == "until-zhai"
    if has_zhai and isinstance(move, Call) and move.face == 1:
        return replace(move, zhai=True)
    return move


def _play_for(tx: Transaction, player: Player, move: Move) -> None:
    check_in_seat(player)
    if tx.in_play()[0].start.spoken and move not in SHAKES:
        raise Refused("called_aloud")
    tx.play(player.id, move)


class Void(BaseCommand, frozen=True, tag="void"):
    round: int

    def carry_out(self, tx: Transaction) -> None:
        void_round(tx, self.round)


class End(BaseCommand, frozen=True, tag="end"):
    def carry_out(self, tx: Transaction) -> None:
        if round_ := tx.table.in_play:
            if round_.counts_unfinished:
                tx.finish()
            else:
                void_round(tx, round_.number)
        tx.emit(events.NightEnded())


def void_round(tx: Transaction, number: int) -> None:
    if number not in tx.table.voidable:
        raise Refused("cannot_void")
    if tx.table.in_play and number == tx.table.round_number:
        tx.finish()
    elif tx.table.voided_together:
        void_round(tx, tx.table.round_number)
    tx.emit(events.Voided(number))
    if (round_ := tx.table.in_play) and not round_.has_begun:
        starter = _starter(tx.table.previous, round_.start.game, round_.players)
        if starter != round_.start.starter:
            tx.begin(events.StarterChanged(starter))
