"""Reading a record's lines. What each one means depends on the play before it."""

import re
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from msgspec.structs import replace

from shaizhong.errors import IllegalMove, ShaizhongError, Unreadable
from shaizhong.games import DaHua
from shaizhong.games._internal import MIN_PLAYERS, lifts_cups
from shaizhong.notation import _headers, _lines
from shaizhong.notation._lines import LARGEST_RECORD
from shaizhong.notation._names import LONGEST_NAME, Seating, check_names
from shaizhong.notation._outcomes import read_bare_count, read_count, read_verdict
from shaizhong.notation._progress import Progress
from shaizhong.notation._record import Record
from shaizhong.notation._refereeing import Lineup, Replay, RulesLine, game_after, summed
from shaizhong.notation._rolls import CUP, dice_in, is_roll
from shaizhong.notation._shorthand import (
    is_loose_heading,
    marks_a_round,
    ways_to_cut,
    without_caller,
    without_pronoun,
)

#: The refusals of a line that say no more than that it is not one move.
_NOT_ONE_MOVE: Final = frozenset(
    ("unreadable_line", "unreadable_move", "unreadable_dice", "move_not_meant", "too_long")
) | {"unknown_player"}
#: Once everybody has a rolls line, "A: 34???" is likelier a call than a partly known cup.
_CALL_IN_DOUBT: Final = re.compile(r"(.*\d\s?\d)[\s?？]*[?？]")


def replay(
    source: Record | str | bytes, *, max_bytes: int = LARGEST_RECORD, max_name: int = LONGEST_NAME
) -> Replay:
    """Referee a record, or its text: the totals, and each round's final game.

    An error in a text, or in a file's bytes, has the ``line`` that caused it.
    """
    if isinstance(source, Record):
        return summed(source.rounds, map(game_after, source.rounds))
    return _Reader(_headers.without_title(_lines.lines_of(source, max_bytes)), max_name).read()


class _Untried(NamedTuple):
    """The other readings of the last line of play, and what takes back the one that was chosen."""

    readings: Iterator[list[str]]
    undo: Callable[[], None]


class _Reader:
    """Works out what each line says, and passes that to a ``Progress``."""

    def __init__(self, lines: list[str], max_name: int) -> None:
        self._all_lines, self._max_name = lines, max_name
        self._so_far = Progress()
        #: Headers wait here, with their line numbers, so that they may come in any order.
        self._waiting_headers: dict[str, tuple[int, str]] = {}
        self._game_name = ""
        #: The preset of a ``rules:`` line that names none, if ``game:`` named one.
        self._preset = ""
        #: Whether the record begins without a ``game:`` line or without a ``players:`` line.
        self._is_story = False
        self._untried: _Untried | None = None

    def read(self) -> Replay:
        so_far = self._so_far
        try:
            for number, line in _headers.numbered(self._all_lines):
                so_far.number = number
                self._line_or_reread(line)
            so_far.refuse_stray_call()
            if self._waiting_headers or not self._game_name:
                self._take_headers()
                so_far.begin()
        except ShaizhongError as error:
            if error in so_far.refused:
                error.fields |= so_far.rules_line.suggestion(so_far.refused[error])
            raise error.at_line(error.line or so_far.number) from None
        so_far.store_round()
        return summed(so_far.rounds, so_far.games)

    def _line_or_reread(self, line: str) -> None:
        """If a line does not fit, read the last one another way: 阿明劈，我劈 is one pi or two."""
        untried, number = self._untried, self._so_far.number
        self._so_far.refused.clear()
        try:
            self._line(line)
        except ShaizhongError as refusal:
            if untried is None or not (others := list(untried.readings)):
                raise
            try:
                untried.undo()
                self._read_first_that_fits(iter(others))
                self._so_far.number = number
                self._line(line)
            except ShaizhongError:
                raise refusal.at_line(refusal.line or number) from None

    def _line(self, line: str) -> None:
        line = _lines.clipped(line, self._max_name)
        header = None if self._is_called_by_player(line) else _lines.read_header(line)
        if not header and _lines.is_heading(line):
            return
        self._untried = None
        if header:
            self._header(*header)
        elif _lines.is_void(line):
            self._so_far.void()
        else:
            self._take_headers()
            try:
                if self._has_shorthand:
                    self._read_first_that_fits(self._readings(line))
                else:
                    self._so_far.add_line(self._read_player_line(line))
            except Unreadable:
                if not is_loose_heading(line):
                    raise

    def _is_called_by_player(self, line: str) -> bool:
        """No header can come in mid-round, so "Rule: 3x4" is a move if a player is called Rule."""
        seating = self._so_far.seating
        return self._so_far.is_mid_round() and seating.find(_lines.first_word(line)) is not None

    def _header(self, header: str, value: str) -> None:
        if header == "format":
            _headers.check_format(_lines.bare(value))
        elif self._so_far.is_mid_round():
            self._so_far.refuse_missing_outcome()
            raise IllegalMove("header_in_round", header=header)
        else:
            self._waiting_headers[header] = self._so_far.number, value

    def _take_headers(self) -> None:
        """Set the table by the headers that have come, and by the play for any that have not.

        It goes back to each header's line in turn, so that a refusal names that line.
        """
        so_far = self._so_far
        headers, self._waiting_headers, here = self._waiting_headers, {}, so_far.number
        if not self._game_name:
            self._is_story = not {"game", "players"} <= headers.keys()
            headers.setdefault("game", (here, DaHua.name))
        if not headers:
            return
        is_unfinished = so_far.game is not None and not so_far.game.over
        so_far.store_round()
        rules, starter = so_far.lineup.rules, so_far.lineup.starter
        if "game" in headers:
            so_far.number, value = headers["game"]
            self._game_name, self._preset = _headers.read_game(_lines.bare(value))
        elif is_unfinished or so_far.lineup.match:
            header, (so_far.number, _) = next(iter(headers.items()))
            code = "header_in_game" if is_unfinished else "header_in_match"
            raise IllegalMove(code, header=header)
        if "game" in headers or "rules" in headers:
            so_far.number, value = headers.get("rules", (so_far.number, ""))
            rules = _headers.read_rules(self._game_name, self._preset, _lines.bare(value))
            place = so_far.number if "rules" in headers else here
            so_far.rules_line = RulesLine(rules, place, "rules" in headers, len(so_far.rounds))
        if "players" in headers or not so_far.seating.players:
            so_far.number, listed = headers.get("players", (here, None))
            so_far.seating = Seating(self._read_players(listed, here))
        if "game" in headers or "players" in headers:
            starter = 0
        so_far.lineup = Lineup(rules, so_far.seating.players, starter)
        game_after(so_far.lineup.round())  # refuses a table that the rules cannot seat
        so_far.number = here

    def _read_players(self, listed: str | None, first_play: int) -> list[str]:
        play = _headers.numbered(self._all_lines, first_play - 1)
        if listed is not None:
            names = _headers.listed_players(listed, play)
        elif not self._has_shorthand:
            raise Unreadable("no_players_line")
        elif len(names := _headers.players_in(play)) < MIN_PLAYERS:
            raise Unreadable("no_players_line" if names else "no_play")
        check_names(names, self._max_name)
        return names

    @property
    def _has_shorthand(self) -> bool:
        return self._game_name == DaHua.name

    def _readings(self, line: str) -> Iterator[list[str]]:
        """The line whole or cut into clauses, the likeliest first. "A: 开，我不信" is one move."""
        game, is_plain = self._so_far.game, not (self._so_far.in_shorthand or self._is_story)
        has_every_roll = isinstance(game, DaHua) and not game.over and None not in game.cups
        if is_plain and has_every_roll and (in_doubt := _CALL_IN_DOUBT.fullmatch(line)):
            yield [in_doubt[1]]
        if is_plain:
            yield [line]
        for clauses in ways_to_cut(line, self._so_far.seating, is_story=self._is_story):
            if not is_plain or clauses != [line]:
                yield clauses

    def _read_first_that_fits(self, readings: Iterator[list[str]]) -> None:
        undo, refusals = self._so_far.undoer(), []
        for clauses in readings:
            try:
                self._so_far.in_shorthand |= len(clauses) > 1
                for clause in clauses:
                    self._clause(clause)
                    self._so_far.last_played = self._so_far.number
            except ShaizhongError as refusal:
                refusals.append((refusal.code not in _NOT_ONE_MOVE, len(clauses), refusal))
                undo()
            else:
                self._untried = _Untried(readings, undo)
                return
        # A refusal by the referee says more than one of the words, and a clause more than a line.
        raise max(refusals, key=lambda refusal: refusal[:2])[2]

    def _read_player_line(self, text: str) -> _lines.PlayerLine:
        punctuated = _lines.with_colon(text, self._so_far.seating, self._game_name)
        return _lines.read_player_line(punctuated, self._so_far.seating, self._game_name)

    def _clause(self, text: str) -> None:
        """Take in one player's dice, move or verdict in Da Hua, or a count."""
        so_far = self._so_far
        count, game = read_count(_lines.bare(text)), so_far.game
        if count and so_far.awaiting_outcome():
            so_far.add_outcome(count)
            return
        if isinstance(game, DaHua) and game.calling.caller is not None:
            text = without_caller(text, so_far.seating, so_far.names[game.calling.caller])
        if lifted := self._just_lifted():
            caller, challenger = lifted.calling.caller or 0, lifted.calling.challenger or 0
            rivals = so_far.names[caller], so_far.names[challenger]
            text = without_pronoun(text, so_far.seating, rivals)
        try:
            line = self._read_player_line(text)
        except Unreadable:
            # A player's line is tried first, since a player may be called Count.
            if not (count := count or (read_bare_count(_lines.bare(text)) if lifted else None)):
                raise
            so_far.add_outcome(count)
            return
        if line.rolls:
            so_far.add_line(line)
        elif verdict := read_verdict(line.text):
            so_far.add_outcome(replace(verdict, seat=so_far.lineup.seat_in_round(line.seat)))
        elif lifted and self._tells_of_cup_in(lifted, line):
            so_far.lift_cup(line, lifted)
        else:
            is_dice = so_far.is_dice(line)
            so_far.in_shorthand |= is_dice
            so_far.add_line(line._replace(rolls=is_dice))

    def _just_lifted(self) -> DaHua | None:
        """The round whose cups have lifted, unless a blank line or a heading has come since."""
        game = self._so_far.game
        if not (isinstance(game, DaHua) and lifts_cups(game.calling.ending)):
            return None
        lines_on = self._so_far.number - self._so_far.last_played
        line = self._all_lines[self._so_far.number - 1]
        is_parted = lines_on > 1 or marks_a_round(line, after_its_start=lines_on == 0)
        return None if is_parted and game.over else game

    def _tells_of_cup_in(self, lifted: DaHua, line: _lines.PlayerLine) -> bool:
        """Whether dice that follow a round's outcome are of that round, and not of the next."""
        so_far = self._so_far
        name, dice = so_far.seating.players[line.seat], dice_in(line.text)
        # Under a whole header, "Tom 22346" has always begun a round. "Tom had 22346" need not.
        is_told = dice != line.text or (self._is_story and CUP.fullmatch(dice))
        if not (is_told and name in so_far.names):
            return False
        seat = so_far.names.index(name)
        is_known = any(each.dice or each.known for each in so_far.entries if each.seat == seat)
        if is_known or not is_roll(line.text, lifted, seat):
            return False
        # The writer sees nobody else's dice before the calls.
        is_anothers = so_far.seating.writer not in (None, line.seat)
        return is_anothers or not _headers.calls_follow(self._all_lines, so_far.number)
