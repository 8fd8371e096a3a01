"""Reading a record. The referee follows along, since what a line means depends on the play."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from msgspec.structs import replace

from shaizhong import _messages
from shaizhong.errors import BadRules, IllegalMove, ShaizhongError, Unreadable
from shaizhong.games import GAMES, Action, DaHuaRules, Game, parse_rules
from shaizhong.games._internal import GAME_TYPES, MAX_PLAYERS, ORDER, SHAKES, game_type
from shaizhong.notation import _lines
from shaizhong.notation._games import part_for
from shaizhong.notation._lines import LARGEST_RECORD, clauses_of, lines_of
from shaizhong.notation._moves import LONGEST_CALL
from shaizhong.notation._names import LONGEST_NAME, Seating, longest_written, read_names
from shaizhong.notation._outcomes import Outcome, read_count, read_verdict
from shaizhong.notation._record import Entry, Record, Round
from shaizhong.notation._refereeing import Lineup, Replay, apply_entry, game_after, summed

#: The refusals of a line that say no more than that it is not one move.
_NOT_ONE_MOVE: Final = frozenset(
    ("unreadable_line", "unreadable_move", "unreadable_dice", "move_not_meant", "too_long")
)


def read_record(
    source: str | bytes, *, max_bytes: int = LARGEST_RECORD, max_name: int = LONGEST_NAME
) -> Record:
    """The record in a text, or in a file's bytes. Any error has the ``line`` that caused it."""
    return replay(source, max_bytes=max_bytes, max_name=max_name).record


def replay(
    source: Record | str | bytes, *, max_bytes: int = LARGEST_RECORD, max_name: int = LONGEST_NAME
) -> Replay:
    """Referee a record, or its text: the totals, and each round's final game."""
    if isinstance(source, Record):
        return summed(source.rounds, map(game_after, source.rounds))
    # What reads as format 1 keeps its sense: there, "阿明劈，我劈" is one pi.
    with suppress(ShaizhongError):
        return _read_all(_Reader(max_name, as_format_1=True), source, max_bytes)
    return _read_all(_Reader(max_name, as_format_1=False), source, max_bytes)


def _read_all(reader: "_Reader", source: str | bytes, max_bytes: int) -> Replay:
    number = 1
    try:
        for number, line in lines_of(source, max_bytes):
            reader.read(number, line)
        return reader.finish()
    except ShaizhongError as error:
        if error.line is None and error.code not in ("record_too_large", "not_text"):
            error.at_line(number)
        raise


def read_game_name(text: str) -> str:
    """A game's name from any way of writing it: ``Zui Lü``, ``zuilu``, ``醉绿``."""
    key = _letters(text)
    for kind in GAME_TYPES:
        if key == kind.name or key in kind.other_names:
            return kind.name
    for game in GAMES:
        names = (_messages.text(f"game.{game}", language) for language in _messages.LANGUAGES)
        if key in map(_letters, names):
            return game
    raise BadRules("unknown_game", game=text, choices=list(GAMES))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text[:100]))).casefold()


@contextmanager
def _blaming(line: int) -> Iterator[None]:
    try:
        yield
    except ShaizhongError as error:
        raise error.at_line(line) from None


class _Reader:
    """Takes a record line by line, and keeps the rounds that it has read and refereed."""

    def __init__(self, max_name: int, *, as_format_1: bool) -> None:
        self._max_name = max_name
        self._as_format_1 = as_format_1
        self._rounds: list[Round] = []
        self._games: list[Game] = []
        #: Headers wait here, with their line numbers, so that they may come in any order.
        self._headers: dict[str, tuple[int, str]] = {}
        self._game_name = ""
        self._seating = Seating(())
        #: That of the latest round until it is put away, and then of the next. It means nothing
        #: until there is a ``_game_name``.
        self._lineup = Lineup(DaHuaRules(), ())
        #: Whom the last round made starter. They may still start after a new ``players:``.
        self._due_to_start: str | None = None
        #: The latest round while it is in play or just over, and its entries.
        self._game: Game | None = None
        self._entries: list[Entry] = []
        self._outcomes: tuple[Outcome, ...] = ()
        #: The line of a call that came with no rolls after a round that had them all. It is taken
        #: for a slip, unless the round that it begins is played out.
        self._stray_call: int | None = None

    def read(self, number: int, line: str) -> None:
        if line[0] in "#＃":
            return
        limit = self._longest(line)
        clipped = line[:limit]
        header = None if self._is_called_by_player(clipped) else _lines.read_header(clipped)
        in_title = not self._game_name and not self._headers
        if in_title and not header and not _lines.looks_like_a_throw(clipped):
            return
        if len(line) > len(clipped) and not re.search(r"\s[#＃]", clipped):
            raise Unreadable("too_long", limit=limit)
        if header:
            self._header(number, *header)
        elif _lines.is_void(clipped):
            self._void()
        elif not _lines.is_heading(clipped):
            self._take_headers()
            self._play(number, clipped)

    def finish(self) -> Replay:
        self._refuse_stray_call()
        if self._headers or not self._game_name:
            self._take_headers()
            self._begin()
        self._put_away()
        return summed(self._rounds, self._games)

    def _longest(self, line: str) -> int:
        """A line's limit, which leaves room for the longest names that it may hold."""
        if len(line) <= _lines.LONGEST_LINE:
            return _lines.LONGEST_LINE
        header, _ = _lines.read_header(line[: _lines.LONGEST_LINE]) or ("", "")
        names = MAX_PLAYERS if header == "players" else 1
        return max(_lines.LONGEST_LINE, names * longest_written(self._max_name) + LONGEST_CALL)

    def _is_called_by_player(self, line: str) -> bool:
        """Mid-round no header can come, so "Rule: 3x4" is a move if somebody has that name."""
        return self._is_mid_round() and self._seating.find(_lines.first_word(line)) is not None

    def _is_mid_round(self) -> bool:
        game = self._game
        return game is not None and not game.over and game_type(game.name).in_rounds

    def _header(self, number: int, header: str, value: str) -> None:
        if header == "format":
            _check_format(_lines.bare(value))
        elif self._is_mid_round():
            self._refuse_missing_outcome()
            raise IllegalMove("header_in_round", header=header)
        else:
            self._headers[header] = number, value

    def _take_headers(self) -> None:
        headers, self._headers = self._headers, {}
        if not headers and self._game_name:
            return
        if "game" in headers:
            number, value = headers["game"]
            with _blaming(number):
                self._game_name = read_game_name(_lines.bare(value))
            headers.setdefault("rules", (number, ""))
        elif not self._game_name:
            raise Unreadable("no_game_line")
        elif self._game is not None and not self._game.over:
            header = next(iter(headers))
            raise IllegalMove("header_in_game", header=header).at_line(headers[header][0])
        self._put_away()
        rules, starter = self._lineup.rules, self._lineup.starter
        if self._lineup.match and "game" not in headers:
            header = next(iter(headers))
            raise IllegalMove("header_in_match", header=header).at_line(headers[header][0])
        if "rules" in headers:
            number, value = headers["rules"]
            with _blaming(number):
                rules = parse_rules(self._game_name, _lines.bare(value))
        if "players" in headers:
            number, value = headers["players"]
            with _blaming(number):
                self._seating = Seating(read_names(value, self._max_name))
        elif not self._seating.players:
            raise Unreadable("no_players_line")
        if "players" in headers or "game" in headers:
            starter = 0
        self._lineup = Lineup(rules, self._seating.players, starter)
        with _blaming(number):
            game_after(self._lineup.round())  # refuses a table that the rules cannot seat

    @property
    def _names(self) -> tuple[str, ...]:
        """Those who play the latest round."""
        return self._lineup.playing

    def _begin(self) -> Game:
        self._put_away()
        self._game = game_after(self._lineup.round())
        return self._game

    def _put_away(self, *, void: bool = False) -> None:
        game, self._game = self._game, None
        if game is None:
            return
        self._rounds.append(replace(self._lineup.round(*self._entries), void=void))
        self._games.append(game)
        self._entries, self._outcomes = [], ()
        self._due_to_start = self._stray_call = None
        if not void and game_type(game.name).next_starter(game) is not None:
            self._lineup = lineup = self._lineup.after(game)
            self._due_to_start = None if lineup.match else lineup.players[lineup.starter]

    def _void(self) -> None:
        if self._game is None:
            raise IllegalMove("nothing_to_void")
        self._put_away(void=True)

    @property
    def _from_memory(self) -> bool:
        return not self._as_format_1 and part_for(self._game_name).from_memory

    def _play(self, number: int, line: str) -> None:
        """A line of several moves if it can be, and if not of one: "Ming: 开，我不信"."""
        clauses = clauses_of(line, self._seating.players) if self._from_memory else [line]
        if len(clauses) == 1:
            self._clause(number, line)
            return
        before, rounds = vars(self) | {"_entries": self._entries.copy()}, len(self._rounds)
        try:
            for clause in clauses:
                self._clause(number, clause)
        except ShaizhongError as as_several:
            vars(self).update(before)
            del self._rounds[rounds:], self._games[rounds:]
            try:
                self._clause(number, line)
            except ShaizhongError as as_one:
                is_several = as_one.code in _NOT_ONE_MOVE or as_one.code == "unknown_player"
                raise (as_several if is_several else as_one) from None

    def _clause(self, number: int, text: str) -> None:
        part, game = part_for(self._game_name), self._game
        count = read_count(_lines.bare(text)) if self._from_memory else None
        if count and game is not None and part.awaits_outcome(game):
            self._outcome(count)
            return
        try:
            punctuated = _lines.with_colon(text, self._seating, self._game_name)
            line = _lines.read_player_line(punctuated, self._seating, self._game_name)
        except Unreadable:
            # Only now, since a player may be called Count.
            if count is None:
                raise
            self._outcome(count)
            return
        if self._from_memory and not line.rolls:
            if verdict := read_verdict(line.text, line.seat):
                self._outcome(verdict.reseated(self._lineup.seat_in_round))
                return
            line = line._replace(rolls=self._is_dice(line))
        self._player_line(number, line)

    def _is_dice(self, line: _lines.PlayerLine) -> bool:
        game, lineup = self._game, self._lineup
        if game is not None and game.over:
            lineup, game = lineup.after(game), None  # the next round's cups may be smaller
        in_play = game or game_after(lineup.round())
        return part_for(in_play.name).is_dice(line.text, in_play, lineup.seat_in_round(line.seat))

    def _outcome(self, outcome: Outcome) -> None:
        if self._game is None:
            raise IllegalMove("outcome_too_early")
        # More repeats than there can be duels add nothing, and would slow every later line.
        if self._outcomes.count(outcome) >= MAX_PLAYERS:
            return
        outcomes = (*self._outcomes, outcome)
        self._game, self._entries[-1] = part_for(self._game_name).with_outcomes(
            self._game, self._entries[-1], outcomes, self._names
        )
        self._outcomes = outcomes

    def _refuse_missing_outcome(self) -> None:
        if self._game is not None and (part := part_for(self._game_name)).awaits_outcome(
            self._game
        ):
            raise part.missing_outcome(self._game)

    def _refuse_stray_call(self) -> None:
        game = self._game
        if (
            self._stray_call
            and game
            and not (game.over or part_for(game.name).awaits_outcome(game))
        ):
            raise IllegalMove("move_after_round").at_line(self._stray_call)

    def _player_line(self, number: int, line: _lines.PlayerLine) -> None:
        game, kind, part = self._game, game_type(self._game_name), part_for(self._game_name)
        self._refuse_missing_outcome()
        if line.rolls:
            self._refuse_stray_call()
        if game is None or (line.rolls and game.over and kind.in_rounds):
            game = self._begin()
            if line.for_order and not kind.in_rounds:
                self._game = game_after(self._lineup.round(entry := _entry(line, game)))
                self._entries.append(entry)
                return
        elif game.over and self._from_memory:
            game = self._begin_without_rolls(number, line, game)
        entry = _entry(self._in_round(line), game)
        if self._starts_by_right(entry):
            self._lineup = replace(self._lineup, starter=entry.seat)
            game = game_after(self._lineup.round(*self._entries))
        left_out = part.rolls_left_out(game) if self._from_memory and not line.rolls else ()
        for each in (*left_out, entry):
            self._game = game = apply_entry(game, each, self._names)
            self._entries.append(each)

    def _in_round(self, line: _lines.PlayerLine) -> _lines.PlayerLine:
        if self._lineup.match is None:
            return line
        return line._replace(seat=self._lineup.seat_in_round(line.seat))

    def _begin_without_rolls(self, number: int, line: _lines.PlayerLine, last: Game) -> Game:
        part, game = part_for(last.name), self._begin()
        try:
            begins = part.may_begin(game, _entry(self._in_round(line), game))
        except Unreadable:
            if part.has_unseen_dice(last):
                raise
            begins = False
        if not part.has_unseen_dice(last):
            begins = begins and (line.spoken or line.seat == self._lineup.starter)
            self._stray_call = number
        if not begins:
            raise IllegalMove("move_after_round")
        return game

    def _starts_by_right(self, entry: Entry) -> bool:
        if self._due_to_start is None or entry.move is Action.ROLL:
            return False
        due, self._due_to_start = self._seating.find(self._due_to_start), None
        return not entry.spoken and due == entry.seat != self._lineup.starter


def _entry(line: _lines.PlayerLine, game: Game) -> Entry:
    kind, part = game_type(game.name), part_for(game.name)
    part.check_line(game, rolls=line.rolls)
    if line.rolls:
        dice, known = part.read_roll(line.text, game, line.seat)
        for_order = line.for_order or kind.phase(game) == ORDER
        return Entry(line.seat, Action.ROLL, dice, line.auto, line.spoken, for_order, known)
    if game.over:
        raise IllegalMove("move_after_round")
    if len(line.text) > LONGEST_CALL:
        raise Unreadable("too_long", limit=LONGEST_CALL)
    if (move := part.read_move(line.text, game, line.seat)) in SHAKES:
        raise Unreadable("shake_as_a_move")
    return Entry(
        line.seat, move, None, line.auto, line.spoken, line.for_order, reversals=line.reversals
    )


def _check_format(value: str) -> None:
    version = re.fullmatch(r"0*([1-9][0-9]*)(?:\.0+)?", value)
    if version is None:
        raise Unreadable("unreadable_format", text=value, known=_lines.FORMAT)
    if int(version[1]) > _lines.FORMAT:
        raise Unreadable("newer_record_format", format=value, known=_lines.FORMAT)
