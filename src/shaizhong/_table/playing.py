"""Starting rounds, moving in them, and breaking them off."""

from shaizhong._table import commands, events, forced
from shaizhong._table.position import phase_of, written_move
from shaizhong._table.state import Player, RoundState
from shaizhong._table.transaction import Refused, Transaction
from shaizhong.errors import IllegalMove, Unreadable
from shaizhong.games import Action, Call, DaHua, DaHuaRules, Game, Move
from shaizhong.games._internal import MIN_PLAYERS
from shaizhong.notation._internal import read_any_length


def start(tx: Transaction, number: int, *, keep_order: bool = False) -> None:
    table, house = tx.table, tx.table.house
    if number != table.round_number + 1:
        raise Refused("stale")
    if table.in_play:
        raise Refused("round_in_play")
    is_dahua = house.game == DaHua.name
    spoken = is_dahua and house.spoken
    players = tuple(
        player.id
        for player in table.seated
        if not (is_dahua and player.owner) and not (spoken and (player.bot or player.stand_in))
    )
    if len(players) < MIN_PLAYERS:
        raise Refused("spoken_needs_people" if spoken else "too_few_players")
    if keep_order:
        players = _in_last_order(None if is_dahua else table.round, players)
    last = table.round
    if last and last.void and table.previous and table.previous.void:
        last = table.previous  # a result that no longer counts chose the later round's starter
    starter = _starter(last, players) if is_dahua else players[0]
    tx.begin(events.Started(number, house.game, house.rules, players, starter, spoken, keep_order))
    for player in players if is_dahua else ():
        tx.play(player, Action.ROLL)


def make_move(tx: Transaction, sender: Player, command: commands.MakeMove) -> None:
    mover = sender if command.player is None else tx.player(command.player)
    if sender.id not in (mover.id, mover.owner):
        raise Refused("not_your_seat")
    round_, _ = _answered(tx, command.round, command.step)
    _play_for(tx, mover, _as_meant(command.move, round_))


def say(tx: Transaction, sender: Player, command: commands.Say) -> None:
    if len(command.text) > (limit := tx.settings.max_call_length):
        raise Unreadable("too_long", limit=limit)
    _, game = _answered(tx, command.round, command.step)
    calling = game.calling if isinstance(game, DaHua) else None
    _play_for(tx, sender, read_any_length(command.text, calling))


def open_spoken(tx: Transaction, sender: Player, command: commands.OpenSpoken) -> None:
    round_, game = _answered(tx, command.round)
    if not (round_.start.spoken and isinstance(game, DaHua)):
        raise Refused("not_spoken")
    if not isinstance(call := _as_meant(command.call, round_), Call):
        raise Unreadable("unreadable_move", text=command.call)
    stakes = [1 << pis for pis in range(game.rules.max_stake.bit_length())]
    if command.stake not in stakes:
        raise IllegalMove("no_such_stake", choices=stakes)
    challenger = sender.id if command.challenger is None else command.challenger
    if sender.id not in (challenger, command.caller):
        raise Refused("not_your_challenge")
    # Nobody is asked to keep their dice in a spoken round: the calls show that they have.
    for seat in game.view(None).shaking:
        tx.play(round_.players[seat], Action.KEEP)
    tx.play(command.caller, call, spoken=True)
    last_word = Action.GIVE_UP if command.gave_up else Action.OPEN
    for turn, move in enumerate([*[Action.PI] * stakes.index(command.stake), last_word]):
        tx.play(command.caller if turn % 2 else challenger, move)


def throw_for_order(tx: Transaction, sender: Player, number: int) -> None:
    """Make every throw that the order still needs."""
    round_, game = _answered(tx, number)
    if sender.id not in round_.players:
        raise Refused("not_dealt_in")
    if phase_of(game) != "order":
        raise Refused("stale")
    while phase_of(tx.game) == "order":
        player = tx.position.awaited[0]
        tx.play(player, Action.ROLL, auto=player != sender.id)


def move_on(tx: Transaction, command: commands.MoveOn) -> None:
    """Move for those named. If none are, those who are away come before those who are here."""
    _answered(tx, command.round, command.step)
    table, awaited = tx.table, tx.position.awaited
    if command.players is None:
        away = [player for player in awaited if not table.is_online(table.players[player])]
        forced.play_for(tx, away or awaited)
    elif named := [player for player in awaited if player in command.players]:
        forced.play_for(tx, named)
    else:
        raise Refused("stale")


def void_round(tx: Transaction, number: int) -> None:
    if number not in tx.table.voidable:
        raise Refused("cannot_void")
    if tx.table.in_play and number == tx.table.round_number:
        tx.finish()
    tx.emit(events.Voided(number))
    round_, game = tx.table.in_play, tx.game
    if round_ and isinstance(game, DaHua) and not game.history:
        starter = _starter(tx.table.previous, round_.players)
        if starter != round_.start.starter:
            tx.change_starter(starter)


def end_night(tx: Transaction) -> None:
    if round_ := tx.table.in_play:
        only_antes = round_.ante and not any(moved.thrown for moved in round_.moves)
        if round_.start.game == DaHua.name or only_antes:
            void_round(tx, round_.number)
        else:
            tx.finish()
    tx.emit(events.NightEnded())


def _answered(tx: Transaction, number: int, step: int | None = None) -> tuple[RoundState, Game]:
    """The round in play, if it is still where the sender saw it."""
    round_ = tx.table.round
    if round_ is not None:
        simultaneous = step is None or phase_of(tx.game) in ("shaking", "order")
        if round_.end or number != round_.number or not (simultaneous or step == round_.step):
            raise Refused("stale")
    return tx.in_play()


def _play_for(tx: Transaction, player: Player, move: Move) -> None:
    check_in_seat(player)
    if tx.in_play()[0].start.spoken and move not in (Action.ROLL, Action.KEEP):
        raise Refused("called_aloud")
    tx.play(player.id, move)


def check_in_seat(player: Player) -> None:
    if not player.seated or player.stand_in:
        raise Refused("bot_has_your_seat" if player.seated else "not_seated")


def _as_meant(text: str, round_: RoundState) -> Move:
    """A written move. A call of 1s need not say that it is zhai."""
    move, rules = written_move(text), round_.rules
    has_zhai = isinstance(rules, DaHuaRules) and rules.wild == "until-zhai"
    if has_zhai and isinstance(move, Call) and move.face == 1:
        return Call(move.quantity, 1, True)
    return move


def _in_last_order(last: RoundState | None, players: tuple[int, ...]) -> tuple[int, ...]:
    """As in the old game that has just been played, with newcomers at the end."""
    bowl = last.end.bowl if last and last.end else None
    if bowl is None or any(len(tied) > 1 for tied in bowl.order):
        raise Refused("no_order_to_keep")
    stayed = tuple(player for (player,) in bowl.order if player in players)
    return stayed + tuple(player for player in players if player not in stayed)


def _starter(last: RoundState | None, players: tuple[int, ...]) -> int:
    """The last loser, or the next seat if they have gone. A void round's starter starts again."""
    if last is None or last.start.game != DaHua.name:
        return players[0]
    first = last.verdict.loser if last.verdict and not last.void else last.start.starter
    seat = last.players.index(first)
    round_the_table = last.players[seat:] + last.players[:seat]
    return next((player for player in round_the_table if player in players), players[0])
