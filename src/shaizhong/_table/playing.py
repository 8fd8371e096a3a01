"""Starting rounds, moving in them, entering those that were called aloud, and breaking them off."""

from shaizhong._table import automatic, commands, events, matches
from shaizhong._table.games import part_for
from shaizhong._table.state import Player, RoundState, Table
from shaizhong._table.transaction import Refused, Transaction, next_starter, phase_of
from shaizhong.errors import IllegalMove, Unreadable
from shaizhong.games import EXACT, Action, Call, DaHua, Game, Move, OpenMany
from shaizhong.games._internal import MIN_PLAYERS, ORDER, SHAKES, game_type, written_move
from shaizhong.notation._internal import notation_of


def start(tx: Transaction, number: int, *, keep_order: bool = False) -> None:
    table = tx.table
    if number != table.round_number + 1:
        raise Refused("stale")
    if table.in_play:
        raise Refused("round_in_play")
    if (started := matches.next_round(table)) and keep_order:
        raise Refused("no_order_to_keep")
    tx.begin(started or _fresh_round(table, keep_order))


def _fresh_round(table: Table, keep_order: bool) -> events.Started:
    """A round for whoever is seated now, under the host's present choices."""
    house = table.house
    kind = game_type(house.game)
    spoken = kind.can_be_spoken and house.spoken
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
    match = matches.first_standing(house.game, house.rules, players, starter)
    return events.Started(
        table.round_number + 1, house.game, house.rules, players, starter, spoken, keep_order, match
    )


def make_move(tx: Transaction, sender: Player, command: commands.MakeMove) -> None:
    mover = sender if command.player is None else tx.player(command.player)
    if sender.id not in (mover.id, mover.owner):
        raise Refused("not_your_seat")
    round_, _ = current_round(tx, command.round, command.step)
    move = part_for(round_.start.game).as_meant(written_move(command.move), round_)
    _play_for(tx, mover, move)


def say(tx: Transaction, sender: Player, command: commands.Say) -> None:
    if len(command.text) > (limit := tx.settings.max_call_length):
        raise Unreadable("too_long", limit=limit)
    _, game = current_round(tx, command.round, command.step)
    _play_for(tx, sender, notation_of(game.name).read_move(command.text, game))


def throw_for_order(tx: Transaction, sender: Player, number: int) -> None:
    """Make every throw that the order still needs."""
    round_, game = current_round(tx, number)
    if sender.id not in round_.players:
        raise Refused("not_dealt_in")
    if phase_of(game) != ORDER:
        raise Refused("stale")
    while phase_of(tx.game) == ORDER:
        player = tx.position.awaited[0]
        tx.play(player, Action.ROLL, auto=player != sender.id)


def move_on(tx: Transaction, command: commands.MoveOn) -> None:
    """Move for those named, or else for the awaited who are offline, or else for all awaited."""
    current_round(tx, command.round, command.step)
    table, awaited = tx.table, tx.position.awaited
    if command.players is None:
        away = [player for player in awaited if not table.is_online(table.players[player])]
        automatic.play_for(tx, away or awaited)
    elif named := [player for player in awaited if player in command.players]:
        automatic.play_for(tx, named)
    else:
        raise Refused("stale")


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
            tx.change_starter(starter)


def end_evening(tx: Transaction) -> None:
    if round_ := tx.table.in_play:
        if not part_for(round_.start.game).counts_unfinished(round_):
            void_round(tx, round_.number)
        else:
            tx.finish()
    tx.emit(events.NightEnded())


def current_round(tx: Transaction, number: int, step: int | None = None) -> tuple[RoundState, Game]:
    """The round in play, if it is still where the sender saw it."""
    round_ = tx.table.round
    if round_ is not None:
        simultaneous = step is None or phase_of(tx.game) in round_.kind.simultaneous_phases
        if round_.end or number != round_.number or not (simultaneous or step == round_.step):
            raise Refused("stale")
    return tx.in_play()


def _play_for(tx: Transaction, player: Player, move: Move) -> None:
    check_in_seat(player)
    if tx.in_play()[0].start.spoken and move not in SHAKES:
        raise Refused("called_aloud")
    tx.play(player.id, move)


def check_in_seat(player: Player) -> None:
    if not player.seated or player.stand_in:
        raise Refused("bot_has_your_seat" if player.seated else "not_seated")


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
    if last.end and last.end.match and not last.void:
        seats, chosen = last.end.match.players, last.end.match.starter
    else:
        seats, chosen = last.players, next_starter(last)
    round_the_table = seats[seats.index(chosen) :] + seats[: seats.index(chosen)]
    return next((player for player in round_the_table if player in players), players[0])


def open_spoken(tx: Transaction, sender: Player, command: commands.OpenSpoken) -> None:
    round_, game = current_round(tx, command.round)
    if not (round_.start.spoken and isinstance(game, DaHua)):
        raise Refused("not_spoken")
    in_order = (*reversed(command.earlier), commands.SpokenCall(command.caller, command.call))
    calls = [(said.caller, _read_call(said.call, round_)) for said in in_order]
    stakes = [1 << pis for pis in range(game.rules.max_stake.bit_length())]
    if command.stake not in stakes:
        raise IllegalMove("no_such_stake", choices=stakes)
    challenger = sender.id if command.challenger is None else command.challenger
    if sender.id not in (challenger, command.caller):
        raise Refused("not_your_challenge")
    # Nobody is asked to keep their dice in a spoken round: the calls show that they have.
    for seat in game.view(None).shaking:
        tx.play(round_.players[seat], Action.KEEP)
    for place, (caller, call) in enumerate(calls):
        tx.play(caller, call, spoken=True, reversals=0 if place else command.reversals)
    for turn, move in enumerate([*[Action.PI] * stakes.index(command.stake), _last_word(command)]):
        tx.play(command.caller if turn % 2 else challenger, move)


def _read_call(text: str, round_: RoundState) -> Call:
    if not isinstance(call := part_for(DaHua.name).as_meant(written_move(text), round_), Call):
        raise Unreadable("unreadable_move", text=text)
    return call


def _last_word(command: commands.OpenSpoken) -> Move:
    if command.exact + command.gave_up + bool(command.earlier) > 1:
        raise Unreadable("bad_message", detail="give only one of `exact`, `gave_up` and `earlier`")
    if command.earlier:
        return OpenMany(1 + len(command.earlier))
    return EXACT if command.exact else Action.GIVE_UP if command.gave_up else Action.OPEN
