"""Putting a record's entries to the referee, and following who plays each next round."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Final, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from shaizhong.errors import IllegalMove, OutOfTurn, ShaizhongError, Unreadable
from shaizhong.games import Action, Call, DaHua, DaHuaRules, Game, Match, Score, start_game
from shaizhong.games._internal import (
    ORDER,
    SHAKES,
    UNSEEN,
    AnyRules,
    after_step,
    game_type_of,
    hidden_rolls,
    reported,
)
from shaizhong.notation._moves import LONGEST_CALL, read_move_in
from shaizhong.notation._names import name_key
from shaizhong.notation._outcomes import reports_in
from shaizhong.notation._record import Entry, Record, Round

#: Options that would change the dice or the count, and not only which moves are allowed.
_NEVER_SUGGESTED: Final = (
    *("dice", "sides", "lose", "dice-left", "palifico-round"),
    *("wild", "straight", "straight-is", "five-bonus"),
)

_Game = TypeVar("_Game", bound=Game)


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
    hidden = hidden_rolls(game_type_of(round_.rules), round_.rules, steps, seat)
    seen = tuple(
        replace(entry, dice=UNSEEN, known=()) if at in hidden else entry
        for at, entry in enumerate(round_.entries)
    )
    return replace(round_, entries=seen)


def game_after(round_: Round, *, throw_for_order: bool = False) -> Game:
    """The game after all of a round's entries. ``throw_for_order`` is for one with none."""
    throw_for_order = round_.entries[0].for_order if round_.entries else throw_for_order
    game = start_game(
        round_.rules, len(round_.players), starter=round_.starter, throw_for_order=throw_for_order
    )
    for entry in round_.entries:
        game = apply_entry(game, entry, round_.players)
    return game


def apply_entry(game: Game, entry: Entry, players: Sequence[str]) -> Game:
    """The game after an entry. Refusals speak of players by name."""
    seat, move = entry.seat, entry.move
    if entry.for_order and game.phase() != ORDER:
        raise IllegalMove("no_order_to_throw_for")
    if move not in SHAKES:
        game = with_dice_kept(game, players)
    try:
        if entry.spoken:
            return game.heard(seat, move, reversals=entry.reversals)
        if not isinstance(game, DaHua):
            return game.apply(seat, move, entry.dice)
        game = after_step(game, entry, entry.known)
        has_outcome = entry.count is not None or entry.loser is not None or entry.earlier
        return reported(game, reports_in(entry), players) if has_outcome else game
    except OutOfTurn as error:
        turn = error.fields["turn"]
        raise OutOfTurn("not_their_turn", player=players[seat], on_turn=players[turn]) from None


def with_dice_kept(game: _Game, players: Sequence[str]) -> _Game:
    """The game once every player has kept their dice, which a record leaves unsaid."""
    if missing := game.to_deal():
        code = "rolls_missing" if isinstance(game, DaHua) else "pick_needs_rolls"
        raise IllegalMove(code, players=[players[seat] for seat in missing])
    for seat in game.shaking if isinstance(game, DaHua) else ():
        game = game.apply(seat, Action.KEEP)
    return game


class Lineup(Struct, frozen=True):
    """Who plays a record's next round, and under what rules, unless a header says otherwise.

    The writer follows one just as the reader does, and so knows which headers it may leave out.
    """

    rules: AnyRules
    #: The whole table, with any who are out of the match.
    players: tuple[str, ...]
    starter: int = 0
    #: The match, from when a round of it has counted until it is won.
    match: Match | None = None

    @classmethod
    def leading_to(cls, round_: Round, expected: "Lineup | None") -> "Lineup":
        """The expected lineup if this round follows from it, and otherwise a new one."""
        expected = expected and expected.with_starter_of(round_)
        if expected and expected.round() == replace(round_, entries=(), void=False):
            return expected
        return cls(round_.rules, round_.players, round_.starter)

    @property
    def playing(self) -> tuple[str, ...]:
        """Those who play the next round."""
        if self.match is None:
            return self.players
        return tuple(self.players[seat] for seat in self.match.seats)

    def round(self, *entries: Entry) -> Round:
        if self.match is None:
            return Round(self.rules, self.players, entries, self.starter)
        game = self.match.next_round()
        return Round(game.rules, self.playing, entries, game.starter)

    def started_by(self, seat: int) -> Self:
        """The same, with this seat of the next round as its starter."""
        if self.match is None:
            return replace(self, starter=seat)
        seat = self.match.seats[seat]
        return replace(self, starter=seat, match=replace(self.match, starter=seat))

    def with_starter_of(self, round_: Round) -> Self:
        """The same, with the round's starter if its entries show who that was."""
        follows = shown_starter(round_) == round_.starter and round_.players == self.playing
        return self.started_by(round_.starter) if follows else self

    def seat_in_round(self, seat: int) -> int:
        if self.match is None:
            return seat
        if not self.match.dice[seat]:
            raise IllegalMove("out_of_the_match", player=self.players[seat])
        return self.match.seats.index(seat)

    def after(self, game: Game) -> Self:
        """The lineup for the round that follows ``game``. An unfinished one changes nothing."""
        if (starter := game.next_starter()) is None:
            return self
        if not (isinstance(self.rules, DaHuaRules) and self.rules.lose == "die"):
            return replace(self, starter=starter)
        assert isinstance(game, DaHua)
        match = self.match or Match.start(len(self.players), self.rules, starter=self.starter)
        match = match.after(game)
        going_on = None if match.over else match
        return replace(self, rules=match.rules, starter=match.starter, match=going_on)


def shown_starter(round_: Round) -> int | None:
    """Whoever calls first, unless every cup is known: such a round must follow the rules."""
    known: dict[int, bool] = {}
    for entry in round_.entries:
        if entry.move is Action.ROLL:
            known[entry.seat] = bool(entry.dice)
        elif entry.move not in SHAKES:
            is_first_call = isinstance(entry.move, Call) and not entry.spoken
            is_any_unknown = sum(known.values()) < len(round_.players)
            return entry.seat if is_first_call and is_any_unknown else None
    return None


class RulesLine(Struct, frozen=True):
    """The rules in force, and the line that has them or else before which one could be put."""

    rules: AnyRules
    number: int
    is_written: bool
    first_round: int

    def suggestion(self, rounds: Sequence[Round]) -> dict[str, object]:
        """A refusal's fields for any one option that makes these rounds legal, and for its edit."""
        for option in self.rules.options() if isinstance(self.rules, DaHuaRules) else ():
            for value in () if option in _NEVER_SUGGESTED else DaHuaRules.choices(option):
                with suppress(ShaizhongError):
                    for round_ in rounds:
                        game_after(replace(round_, rules=_with_option(round_.rules, option, value)))
                    text = f"rules: {_with_option(self.rules, option, value)}"
                    fix = {"line": self.number, "remove": int(self.is_written), "text": text}
                    return {"allowed_by": f"{option}={value}", "fix": fix}
        return {}


def _with_option(rules: AnyRules, option: str, value: object) -> AnyRules:
    options = rules.options() | {option: value}
    return rules.parse(" ".join(f"{name}={each}" for name, each in options.items()))


def play(game: _Game, *said: str) -> _Game:
    """The round after these moves, each in its game's words and made by the seat on turn."""
    for text in said:
        if len(text) > LONGEST_CALL:
            raise Unreadable("too_long", limit=LONGEST_CALL)
        game = game.apply(game.turn, read_move_in(game, text))
    return game
