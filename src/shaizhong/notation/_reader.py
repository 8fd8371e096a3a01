"""Reading a record. The referee follows along, since what a line means depends on the play."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final, NamedTuple

from msgspec.structs import replace

from shaizhong.errors import IllegalMove, ShaizhongError, Unreadable
from shaizhong.games import Action, DaHua, DaHuaRules, Game
from shaizhong.games._internal import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    ORDER,
    SHAKES,
    AnyRules,
    game_type,
)
from shaizhong.notation import _headers, _lines
from shaizhong.notation._games import part_for
from shaizhong.notation._lines import LARGEST_RECORD
from shaizhong.notation._moves import LONGEST_CALL
from shaizhong.notation._names import LONGEST_NAME, Seating, check_names, longest_written
from shaizhong.notation._outcomes import Outcome, read_count, read_verdict
from shaizhong.notation._record import Entry, Record, Round
from shaizhong.notation._refereeing import (
    Lineup,
    Replay,
    apply_entry,
    game_after,
    option_allowing,
    summed,
    with_option,
)
from shaizhong.notation._shorthand import ways_to_cut, without_caller

#: The refusals of a line that say no more than that it is not one move.
_NOT_ONE_MOVE: Final = frozenset(
    ("unreadable_line", "unreadable_move", "unreadable_dice", "move_not_meant", "too_long")
) | {"unknown_player"}
#: Once everybody has a rolls line, "A: 34???" is likelier a call than a partly known cup.
_CALL_IN_DOUBT: Final = re.compile(r"(.*\d\s?\d)[\s?？]*[?？]")
#: A suggested option must leave this many of the rounds before the refused one legal.
_ROUNDS_RECHECKED: Final = 100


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
    return _Reader(list(_lines.lines_of(source, max_bytes)), max_name).read()


@contextmanager
def _blaming(line: int) -> Iterator[None]:
    """Gives a refusal this line, unless it has one."""
    try:
        yield
    except ShaizhongError as error:
        raise error.at_line(error.line or line) from None


class _RulesLine(NamedTuple):
    """The rules in force, and the line that has them or else before which one could be put."""

    rules: AnyRules
    number: int
    is_written: bool
    first_round: int


class _Untried(NamedTuple):
    """The other readings of a line that has been read, and the reader's state before it."""

    state: dict[str, Any]
    readings: Iterator[list[str]]


class _Reader:
    """Takes a record line by line, and keeps the rounds that it has read and refereed."""

    def __init__(self, lines: list[tuple[int, str]], max_name: int) -> None:
        self._all_lines, self._max_name = lines, max_name
        #: The place in ``_all_lines`` of the one that is being read, and its number.
        self._at, self._number = 0, 1
        self._title_lines = _headers.title_length(lines)
        self._rounds: list[Round] = []
        self._games: list[Game] = []
        #: Headers wait here, with their line numbers, so that they may come in any order.
        self._waiting_headers: dict[str, tuple[int, str]] = {}
        self._game_name = ""
        #: The preset of a ``rules:`` line that names none, if ``game:`` named one.
        self._preset = ""
        self._rules_line = _RulesLine(DaHuaRules(), 1, False, 0)
        self._seating = Seating(())
        #: The lineup of the latest round until that is stored, and then of the next.
        self._lineup = Lineup(DaHuaRules(), ())
        #: Whom the last round made starter. They may still start after a new ``players:``.
        self._due_to_start: str | None = None
        #: The latest round while it is in play or just over, its entries and its outcome lines.
        self._game: Game | None = None
        self._entries: list[Entry] = []
        self._outcomes: tuple[Outcome, ...] = ()
        #: The line of a call that came with no rolls after a round that had them all. It is taken
        #: for a slip, unless the round that it begins is played out.
        self._stray_call: int | None = None
        #: Whether the record begins without a ``game:`` line or without a ``players:`` line.
        self._is_story = False
        #: Whether any line so far has needed shorthand. Until then, one move a line is likelier.
        self._in_shorthand = False
        self._untried: _Untried | None = None
        #: For each move of the present line that was refused, the rounds that new rules must allow.
        self._refused: dict[ShaizhongError, list[Round]] = {}

    def read(self) -> Replay:
        try:
            for at, (number, line) in enumerate(self._all_lines):
                if line[0] not in "#＃":
                    self._at, self._number = at, number
                    self._line_or_reread(line)
            self._refuse_stray_call()
            if self._waiting_headers or not self._game_name:
                self._take_headers()
                self._begin()
        except ShaizhongError as error:
            self._suggest_rules(error)
            raise error.at_line(error.line or self._number) from None
        self._store_round()
        return summed(self._rounds, self._games)

    def _line_or_reread(self, line: str) -> None:
        """If a line does not fit, read the last one another way: 阿明劈，我劈 is one pi or two."""
        untried, number = self._untried, self._number
        self._refused.clear()
        try:
            self._line(line)
        except ShaizhongError as refusal:
            if untried is None or not (others := list(untried.readings)):
                raise
            at = self._at
            try:
                self._restore(untried.state)
                self._read_first_that_fits(iter(others))
                self._at, self._number = at, number
                self._line(line)
            except ShaizhongError:
                raise refusal.at_line(refusal.line or number) from None

    def _line(self, line: str) -> None:
        limit = self._longest(line)
        clipped = line[:limit]
        header = None if self._is_called_by_player(clipped) else _lines.read_header(clipped)
        if self._at < self._title_lines and not header:
            return
        if len(line) > len(clipped) and not re.search(r"\s[#＃]", clipped):
            raise Unreadable("too_long", limit=limit)
        if not header and _lines.is_heading(clipped):
            return
        self._untried = None
        if header:
            self._header(*header)
        elif _lines.is_void(clipped):
            self._void()
        else:
            self._take_headers()
            if self._has_shorthand:
                self._read_first_that_fits(self._readings(clipped))
            else:
                self._clause(clipped)

    def _suggest_rules(self, error: ShaizhongError) -> None:
        """Add to a refused move the option that allows it, and the edit that would set it."""
        rules, number, is_written, _ = self._rules_line
        if error in self._refused and (allowed_by := option_allowing(self._refused[error])):
            text = f"rules: {with_option(rules, *allowed_by.split('='))}"
            fix = {"line": number, "remove": int(is_written), "text": text}
            error.fields |= {"allowed_by": allowed_by, "fix": fix}

    def _longest(self, line: str) -> int:
        """A line's limit, which leaves room for the longest names that it may hold."""
        if len(line) <= _lines.LONGEST_LINE:
            return _lines.LONGEST_LINE
        header, _ = _lines.read_header(line[: _lines.LONGEST_LINE]) or ("", "")
        names = MAX_PLAYERS if header == "players" else 1
        return max(_lines.LONGEST_LINE, names * longest_written(self._max_name) + LONGEST_CALL)

    def _is_called_by_player(self, line: str) -> bool:
        """No header can come in mid-round, so "Rule: 3x4" is a move if a player is called Rule."""
        return self._is_mid_round() and self._seating.find(_lines.first_word(line)) is not None

    def _is_mid_round(self) -> bool:
        game = self._game
        return game is not None and not game.over and game_type(game.name).in_rounds

    def _header(self, header: str, value: str) -> None:
        if header == "format":
            _headers.check_format(_lines.bare(value))
        elif self._is_mid_round():
            self._refuse_missing_outcome()
            raise IllegalMove("header_in_round", header=header)
        else:
            self._waiting_headers[header] = self._number, value

    def _take_headers(self) -> None:
        """Set the table by the headers that have come, and by the play for any that have not."""
        headers, self._waiting_headers = self._waiting_headers, {}
        if not headers and self._game_name:
            return
        if not self._game_name:
            self._is_story = not {"game", "players"} <= headers.keys()
        is_new_game = "game" in headers or not self._game_name
        if is_new_game:
            number, value = headers.get("game", (self._number, DaHua.name))
            with _blaming(number):
                self._game_name, self._preset = _headers.read_game(_lines.bare(value))
        else:
            header, (number, _) = next(iter(headers.items()))
            if self._game is not None and not self._game.over:
                raise IllegalMove("header_in_game", header=header).at_line(number)
        self._store_round()
        if self._lineup.match and not is_new_game:
            raise IllegalMove("header_in_match", header=header).at_line(number)
        rules, starter = self._lineup.rules, self._lineup.starter
        if is_new_game or "rules" in headers:
            number, value = headers.get("rules", (number, ""))
            with _blaming(number):
                rules = _headers.read_rules(self._game_name, self._preset, _lines.bare(value))
            place = number if "rules" in headers else self._number
            self._rules_line = _RulesLine(rules, place, "rules" in headers, len(self._rounds))
        if "players" in headers or not self._seating.players:
            number, listed = headers.get("players", (self._number, None))
            with _blaming(number):
                self._seating = Seating(self._read_players(listed))
        if is_new_game or "players" in headers:
            starter = 0
        self._lineup = Lineup(rules, self._seating.players, starter)
        with _blaming(number):
            game_after(self._lineup.round())  # refuses a table that the rules cannot seat

    def _read_players(self, listed: str | None) -> list[str]:
        play = (self._all_lines[at] for at in range(self._at, len(self._all_lines)))
        if listed is not None:
            names = _headers.listed_players(listed, play)
        elif not self._has_shorthand:
            raise Unreadable("no_players_line")
        elif len(names := _headers.players_in(play)) < MIN_PLAYERS:
            raise Unreadable("no_players_line" if names else "no_play")
        check_names(names, self._max_name)
        return names

    @property
    def _names(self) -> tuple[str, ...]:
        """Those who play the latest round."""
        return self._lineup.playing

    def _begin(self) -> Game:
        self._store_round()
        self._game = game_after(self._lineup.round())
        return self._game

    def _store_round(self, *, void: bool = False) -> None:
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
        self._store_round(void=True)

    @property
    def _has_shorthand(self) -> bool:
        return part_for(self._game_name).has_shorthand

    def _readings(self, line: str) -> Iterator[list[str]]:
        """The line whole or cut into clauses, the likeliest first. "A: 开，我不信" is one move."""
        game, is_plain = self._game, not (self._in_shorthand or self._is_story)
        has_every_roll = isinstance(game, DaHua) and not game.over and None not in game.cups
        if is_plain and has_every_roll and (in_doubt := _CALL_IN_DOUBT.fullmatch(line)):
            yield [in_doubt[1]]
        if is_plain:
            yield [line]
        for clauses in ways_to_cut(line, self._seating, is_story=self._is_story):
            if not is_plain or clauses != [line]:
                yield clauses

    def _read_first_that_fits(self, readings: Iterator[list[str]]) -> None:
        before = vars(self) | {"_entries": self._entries.copy(), "_stored": len(self._rounds)}
        refusals = []
        for clauses in readings:
            try:
                self._in_shorthand |= len(clauses) > 1
                for clause in clauses:
                    self._clause(clause)
            except ShaizhongError as refusal:
                refusals.append((refusal.code not in _NOT_ONE_MOVE, len(clauses), refusal))
                self._restore(before)
            else:
                self._untried = _Untried(before, readings)
                return
        # A refusal by the referee says more than one of the words, and a clause more than a line.
        raise max(refusals, key=lambda refusal: refusal[:2])[2]

    def _restore(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _entries=state["_entries"].copy())
        del self._rounds[state["_stored"] :], self._games[state["_stored"] :]

    def _clause(self, text: str) -> None:
        part, game = part_for(self._game_name), self._game
        count = read_count(_lines.bare(text)) if part.has_shorthand else None
        if isinstance(game, DaHua) and game.calling.caller is not None:
            text = without_caller(text, self._seating, self._names[game.calling.caller])
        if count and game is not None and part.awaits_outcome(game):
            self._outcome(count)
            return
        try:
            punctuated = _lines.with_colon(text, self._seating, self._game_name)
            line = _lines.read_player_line(punctuated, self._seating, self._game_name)
        except Unreadable:
            # A player's line is tried first, since a player may be called Count.
            if count is None:
                raise
            self._outcome(count)
            return
        if part.has_shorthand and not line.rolls:
            if verdict := read_verdict(line.text, line.seat):
                self._outcome(verdict.reseated(self._lineup.seat_in_round))
                return
            line = line._replace(rolls=self._is_dice(line))
            self._in_shorthand |= line.rolls
        self._player_line(line)

    def _is_dice(self, line: _lines.PlayerLine) -> bool:
        game, lineup = self._game, self._lineup
        if game is not None and game.over:
            lineup, game = lineup.after(game), None  # the next round's cups may be smaller
        in_play = game or game_after(lineup.round())
        seat = lineup.seat_in_round(line.seat)
        return part_for(in_play.name).is_dice(line.text, in_play, seat)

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
        self._outcomes, self._in_shorthand = outcomes, True

    def _refuse_missing_outcome(self) -> None:
        part = part_for(self._game_name)
        if self._game is not None and part.awaits_outcome(self._game):
            raise part.missing_outcome(self._game)

    def _refuse_stray_call(self) -> None:
        if not (self._stray_call and (game := self._game)):
            return
        if not game.over and not part_for(game.name).awaits_outcome(game):
            raise IllegalMove("move_after_round").at_line(self._stray_call)

    def _player_line(self, line: _lines.PlayerLine) -> None:
        game, kind, part = self._game, game_type(self._game_name), part_for(self._game_name)
        if line.rolls and game and part.awaits_outcome(game) and not self._outcomes:
            self._lift_cup(self._in_round(line), game)
            return
        self._refuse_missing_outcome()
        if line.rolls:
            self._refuse_stray_call()
        if game is None or (line.rolls and game.over and kind.in_rounds):
            game = self._begin()
            if line.for_order and not kind.in_rounds:
                self._game = game_after(self._lineup.round(entry := _entry(line, game)))
                self._entries.append(entry)
                return
        elif game.over and part.has_shorthand:
            game = self._begin_without_rolls(line, game)
        entry = _entry(self._in_round(line), game)
        if self._changes_the_starter(entry):
            self._lineup = self._lineup.started_by(entry.seat)
            game = game_after(self._lineup.round(*self._entries))
        left_out = () if line.rolls else part.rolls_left_out(game)
        self._in_shorthand |= bool(left_out)
        for each in (*left_out, entry):
            self._entries.append(each)
            try:
                self._game = game = apply_entry(game, each, self._names)
            except ShaizhongError as refusal:
                earliest = max(self._rules_line.first_round, len(self._rounds) - _ROUNDS_RECHECKED)
                refused = self._lineup.round(*self._entries)
                self._refused[refusal] = [refused, *self._rounds[earliest:]]
                raise

    def _lift_cup(self, line: _lines.PlayerLine, game: Game) -> None:
        """Dice that follow an open are those of a cup that was not known until then."""
        part = part_for(game.name)
        rolls = ((at, e) for at, e in enumerate(self._entries) if e.move is Action.ROLL)
        at = max(at for at, roll in rolls if roll.seat == line.seat)
        if self._entries[at].dice or self._entries[at].known:
            raise part.missing_outcome(game)
        dice, known = part.read_roll(line.text, game, line.seat)
        self._entries[at] = replace(self._entries[at], dice=dice, known=known)
        self._game = game_after(self._lineup.round(*self._entries))

    def _in_round(self, line: _lines.PlayerLine) -> _lines.PlayerLine:
        if self._lineup.match is None:
            return line
        return line._replace(seat=self._lineup.seat_in_round(line.seat))

    def _begin_without_rolls(self, line: _lines.PlayerLine, last: Game) -> Game:
        part, game = part_for(last.name), self._begin()
        try:
            begins = part.may_begin(game, _entry(self._in_round(line), game))
        except Unreadable:
            if part.has_unseen_dice(last):
                raise
            begins = False
        if not part.has_unseen_dice(last):
            self._stray_call = self._number
        if not begins:
            raise IllegalMove("move_after_round")
        return game

    def _changes_the_starter(self, entry: Entry) -> bool:
        """Whether this is a round's first move, and its player started though not due to."""
        if entry.move is Action.ROLL or any(e.move is not Action.ROLL for e in self._entries):
            return False
        if entry.seat == self._lineup.round().starter:
            return False
        was_due = self._due_to_start and self._seating.find(self._due_to_start) == entry.seat
        shown = part_for(self._game_name).shown_starter(len(self._names), [*self._entries, entry])
        return shown is not None or bool(was_due and not entry.spoken)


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
