"""Putting a record's entries to the referee."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games import UNSEEN, Game, Score, start_game
from shaizhong.games._internal import ORDER, game_type, game_type_of
from shaizhong.notation._games import part_for
from shaizhong.notation._names import name_key
from shaizhong.notation._record import Entry, Record, Round


class Replay(Struct, frozen=True):
    """A record, and what the referee made of it."""

    record: Record
    #: Where each of the record's rounds stood at its last entry, void rounds too.
    games: tuple[Game, ...]
    #: What each player won and lost, in the order in which they sat down.
    totals: Mapping[str, Score]


def summed(rounds: Sequence[Round], games: Iterable[Game]) -> Replay:
    games = tuple(games)
    spellings: dict[str, str] = {}
    totals: dict[str, Score] = {}
    for round_, game in zip(rounds, games, strict=True):
        for written, score in zip(round_.players, game.scores, strict=True):
            name = spellings.setdefault(name_key(written), written)
            totals[name] = totals.get(name, Score()) + (Score() if round_.void else score)
    return Replay(Record(tuple(rounds)), games, totals)


def as_seen(round_: Round, seat: int | None) -> Round:
    """The round as this seat or a watcher knows it: other dice only where they were shown."""
    steps = [replace(entry, dice=entry.known) if entry.known else entry for entry in round_.entries]
    hidden = game_type_of(round_.rules).hidden_rolls(round_.rules, steps, seat)
    seen = tuple(
        replace(entry, dice=UNSEEN, known=()) if at in hidden else entry
        for at, entry in enumerate(round_.entries)
    )
    return replace(round_, entries=seen)


def game_after(round_: Round) -> Game:
    """The game after all of a round's entries."""
    throw_for_order = bool(round_.entries) and round_.entries[0].for_order
    game = start_game(
        round_.rules, len(round_.players), starter=round_.starter, throw_for_order=throw_for_order
    )
    for entry in round_.entries:
        game = apply_entry(game, entry, round_.players)
    return game


def apply_entry(game: Game, entry: Entry, players: Sequence[str]) -> Game:
    """The game after an entry. Refusals speak of players by name."""
    seat, kind = entry.seat, game_type(game.name)
    if entry.for_order and kind.phase(game) != ORDER:
        raise IllegalMove("no_order_to_throw_for")
    part = part_for(game.name)
    ready: Game = part.prepared(game, entry, players)
    try:
        after: Game = (
            kind.apply_spoken(ready, seat, entry.move, entry.reversals)
            if entry.spoken
            else part.applied(ready, entry, players)
        )
        return after
    except OutOfTurn as error:
        turn = error.fields["turn"]
        raise OutOfTurn("not_their_turn", player=players[seat], on_turn=players[turn]) from None
