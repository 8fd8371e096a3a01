"""Reading a record. The referee follows along, since what a line means depends on the play."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from shaizhong.errors import IllegalMove, ShaizhongError, Unreadable
from shaizhong.games import EXACT, Action, Call, DaHua, DaHuaRules, Game
from shaizhong.games._internal import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    ORDER,
    SHAKES,
    UNSEEN,
    BowlGame,
    Report,
    awaits_outcome,
    lifts_cups,
)
from shaizhong.notation import _headers, _lines
from shaizhong.notation._lines import LARGEST_RECORD
from shaizhong.notation._moves import LONGEST_CALL, read_move_in
from shaizhong.notation._names import LONGEST_NAME, Seating, check_names
from shaizhong.notation._outcomes import (
    read_bare_count,
    read_count,
    read_verdict,
    settled,
    with_outcome,
)
from shaizhong.notation._record import Entry, Record, Round
from shaizhong.notation._refereeing import (
    Lineup,
    Replay,
    RulesLine,
    apply_entry,
    game_after,
    shown_starter,
    summed,
)
from shaizhong.notation._rolls import CUP, dice_in, is_roll, read_roll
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
#: A suggested option must leave this many of the rounds before the refused one legal.
_ROUNDS_RECHECKED: Final = 100


def replay(
    source: Record | str | bytes, *, max_bytes: int = LARGEST_RECORD, max_name: int = LONGEST_NAME
) -> Replay:
    """Referee a record, or its text: the totals, and each round's final game.

    An error in a text, or in a file's bytes, has the ``line`` that caused it.
    """
    if isinstance(source, Record):
        return summed(source.rounds, map(game_after, source.rounds))
    return _Reader(_headers.without_title(_lines.lines_of(source, max_bytes)), max_name).read()


class _Reader:
    """Takes a record line by line, and keeps the rounds that it has read and refereed."""

    def __init__(self, lines: list[str], max_name: int) -> None:
        self._all_lines, self._max_name = lines, max_name
        #: The number of the line that is being read, and of the last that held any play.
        self._number, self._last_played = 1, 0
        self._rounds: list[Round] = []
        self._games: list[Game] = []
        #: Headers wait here, with their line numbers, so that they may come in any order.
        self._waiting_headers: dict[str, tuple[int, str]] = {}
        self._game_name = ""
        #: The preset of a ``rules:`` line that names none, if ``game:`` named one.
        self._preset = ""
        self._rules_line = RulesLine(DaHuaRules(), 1, False, 0)
        self._seating = Seating(())
        #: The lineup of the latest round until that is stored, and then of the next.
        self._lineup = Lineup(DaHuaRules(), ())
        #: Whom the last round made starter. They may still start after a new ``players:``.
        self._due_to_start: str | None = None
        #: The latest round while it is in play or just over, its entries and its outcome lines.
        self._game: Game | None = None
        self._entries: list[Entry] = []
        self._outcomes: tuple[Report, ...] = ()
        #: The line of a call that came with no rolls after a round that had them all. It is taken
        #: for a slip, unless the round that it begins is played out.
        self._stray_call: int | None = None
        #: Whether the record begins without a ``game:`` line or without a ``players:`` line.
        self._is_story = False
        #: Whether any line so far has needed shorthand. Until then, one move a line is likelier.
        self._in_shorthand = False
        #: The other readings of the last line of play, from ``_take_readings``.
        self._untried: Iterator[bool] | None = None
        #: For each move of the present line that was refused, the rounds that new rules must allow.
        self._refused: dict[ShaizhongError, list[Round]] = {}

    def read(self) -> Replay:
        try:
            for number, line in _headers.numbered(self._all_lines):
                self._number = number
                self._line_or_reread(line)
            self._refuse_stray_call()
            if self._waiting_headers or not self._game_name:
                self._take_headers()
                self._begin()
        except ShaizhongError as error:
            if error in self._refused:
                error.fields |= self._rules_line.suggestion(self._refused[error])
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
            if untried is None:
                raise
            with suppress(ShaizhongError):
                if next(untried, False):
                    self._number = number
                    self._line(line)
                    return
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
            self._void()
        else:
            self._take_headers()
            try:
                if self._has_shorthand:
                    next(readings := self._take_readings(line))
                    self._untried = readings
                else:
                    self._player_line(self._read_player_line(line))
            except Unreadable:
                if not is_loose_heading(line):
                    raise

    def _is_called_by_player(self, line: str) -> bool:
        """No header can come in mid-round, so "Rule: 3x4" is a move if a player is called Rule."""
        return self._is_mid_round() and self._seating.find(_lines.first_word(line)) is not None

    def _is_mid_round(self) -> bool:
        game = self._game
        return game is not None and not game.over and game.in_rounds

    def _header(self, header: str, value: str) -> None:
        if header == "format":
            _headers.check_format(_lines.bare(value))
        elif self._is_mid_round():
            self._refuse_missing_outcome()
            raise IllegalMove("header_in_round", header=header)
        else:
            self._waiting_headers[header] = self._number, value

    def _take_headers(self) -> None:
        """Set the table by the headers that have come, and by the play for any that have not.

        It goes back to each header's line in turn, so that a refusal names that line.
        """
        headers, self._waiting_headers, here = self._waiting_headers, {}, self._number
        if not self._game_name:
            self._is_story = not {"game", "players"} <= headers.keys()
            headers.setdefault("game", (here, DaHua.name))
        if not headers:
            return
        is_unfinished = self._game is not None and not self._game.over
        self._store_round()
        rules, starter = self._lineup.rules, self._lineup.starter
        if "game" in headers:
            self._number, value = headers["game"]
            self._game_name, self._preset = _headers.read_game(_lines.bare(value))
        elif is_unfinished or self._lineup.match:
            header, (self._number, _) = next(iter(headers.items()))
            code = "header_in_game" if is_unfinished else "header_in_match"
            raise IllegalMove(code, header=header)
        if "game" in headers or "rules" in headers:
            self._number, value = headers.get("rules", (self._number, ""))
            rules = _headers.read_rules(self._game_name, self._preset, _lines.bare(value))
            place = self._number if "rules" in headers else here
            self._rules_line = RulesLine(rules, place, "rules" in headers, len(self._rounds))
        if "players" in headers or not self._seating.players:
            self._number, listed = headers.get("players", (here, None))
            self._seating = Seating(self._read_players(listed, here))
        if "game" in headers or "players" in headers:
            starter = 0
        self._lineup = Lineup(rules, self._seating.players, starter)
        game_after(self._lineup.round())  # refuses a table that the rules cannot seat
        self._number = here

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
    def _names(self) -> tuple[str, ...]:
        """Those who play the latest round."""
        return self._lineup.playing

    def _begin(self, *, throw_for_order: bool = False) -> Game:
        self._store_round()
        self._game = game_after(self._lineup.round(), throw_for_order=throw_for_order)
        return self._game

    def _store_round(self, *, void: bool = False) -> None:
        game, self._game = self._game, None
        if game is None:
            return
        self._rounds.append(replace(self._lineup.round(*self._entries), void=void))
        self._games.append(game)
        self._entries, self._outcomes = [], ()
        self._due_to_start = self._stray_call = None
        if not void and game.next_starter() is not None:
            self._lineup = lineup = self._lineup.after(game)
            self._due_to_start = None if lineup.match else lineup.players[lineup.starter]

    def _void(self) -> None:
        if self._game is None:
            raise IllegalMove("nothing_to_void")
        self._store_round(void=True)

    @property
    def _has_shorthand(self) -> bool:
        return self._game_name == DaHua.name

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

    def _take_readings(self, line: str) -> Iterator[bool]:
        """Takes in the first reading that fits, and pauses. To go on, it undoes that reading."""
        before, entries, stored = vars(self).copy(), self._entries.copy(), len(self._rounds)
        refusals = []
        for clauses in self._readings(line):
            try:
                self._in_shorthand |= len(clauses) > 1
                for clause in clauses:
                    self._clause(clause)
                    self._last_played = self._number
            except ShaizhongError as refusal:
                refusals.append((refusal.code not in _NOT_ONE_MOVE, len(clauses), refusal))
            else:
                yield True
            vars(self).update(before, _entries=entries.copy())
            del self._rounds[stored:], self._games[stored:]
        # A refusal by the referee says more than one of the words, and a clause more than a line.
        if refusals:
            raise max(refusals, key=lambda refusal: refusal[:2])[2]

    def _read_player_line(self, text: str) -> _lines.PlayerLine:
        punctuated = _lines.with_colon(text, self._seating, self._game_name)
        return _lines.read_player_line(punctuated, self._seating, self._game_name)

    def _clause(self, text: str) -> None:
        """Take in one player's dice, move or verdict in Da Hua, or a count."""
        count, game = read_count(_lines.bare(text)), self._game
        if count and self._awaiting_outcome():
            self._outcome(count)
            return
        if isinstance(game, DaHua) and game.calling.caller is not None:
            text = without_caller(text, self._seating, self._names[game.calling.caller])
        if lifted := self._just_lifted():
            caller, challenger = lifted.calling.caller or 0, lifted.calling.challenger or 0
            rivals = self._names[caller], self._names[challenger]
            text = without_pronoun(text, self._seating, rivals)
        try:
            line = self._read_player_line(text)
        except Unreadable:
            # A player's line is tried first, since a player may be called Count.
            if not (count := count or (read_bare_count(_lines.bare(text)) if lifted else None)):
                raise
            self._outcome(count)
            return
        if line.rolls:
            self._player_line(line)
        elif verdict := read_verdict(line.text):
            self._outcome(replace(verdict, seat=self._lineup.seat_in_round(line.seat)))
        elif lifted and self._tells_of_cup_in(lifted, line):
            self._lift_cup(line, lifted)
        else:
            is_dice = self._is_dice(line)
            self._in_shorthand |= is_dice
            self._player_line(line._replace(rolls=is_dice))

    def _awaiting_outcome(self) -> DaHua | None:
        game = self._game
        return game if isinstance(game, DaHua) and awaits_outcome(game) else None

    def _just_lifted(self) -> DaHua | None:
        """The round whose cups have lifted, unless a blank line or a heading has come since."""
        game = self._game
        if not (isinstance(game, DaHua) and lifts_cups(game.calling.ending)):
            return None
        lines_on = self._number - self._last_played
        line = self._all_lines[self._number - 1]
        is_parted = lines_on > 1 or marks_a_round(line, after_its_start=lines_on == 0)
        return None if is_parted and game.over else game

    def _tells_of_cup_in(self, lifted: DaHua, line: _lines.PlayerLine) -> bool:
        """Whether dice that follow a round's outcome are of that round, and not of the next."""
        name, dice = self._seating.players[line.seat], dice_in(line.text)
        # Under a whole header, "Tom 22346" has always begun a round. "Tom had 22346" need not.
        is_told = dice != line.text or (self._is_story and CUP.fullmatch(dice))
        if not (is_told and name in self._names):
            return False
        seat = self._names.index(name)
        is_known = any(each.dice or each.known for each in self._entries if each.seat == seat)
        if is_known or not is_roll(line.text, lifted, seat):
            return False
        # The writer sees nobody else's dice before the calls.
        is_anothers = self._seating.writer not in (None, line.seat)
        return is_anothers or not _headers.calls_follow(self._all_lines, self._number)

    def _is_dice(self, line: _lines.PlayerLine) -> bool:
        game, lineup = self._game, self._lineup
        if game is not None and game.over:
            lineup, game = lineup.after(game), None  # the next round's cups may be smaller
        in_play = game or game_after(lineup.round())
        return is_roll(line.text, in_play, lineup.seat_in_round(line.seat))

    def _outcome(self, outcome: Report) -> None:
        if self._game is None:
            raise IllegalMove("outcome_too_early")
        # More repeats than there can be duels add nothing, and would slow every later line.
        if self._outcomes.count(outcome) < MAX_PLAYERS:
            self._outcomes, self._in_shorthand = (*self._outcomes, outcome), True
            self._settle(self._game)

    def _settle(self, game: Game) -> None:
        assert isinstance(game, DaHua)
        self._game = game = settled(game, self._outcomes, self._names)
        self._entries[-1] = with_outcome(self._entries[-1], game)

    def _refuse_missing_outcome(self) -> None:
        if (game := self._awaiting_outcome()) is None:
            return
        if (duels := len(game.calling.standing)) > 1:
            raise IllegalMove("outcomes_missing", duels=duels)
        is_exact = game.calling.ending is EXACT
        raise IllegalMove("exact_needs_count" if is_exact else "outcome_missing")

    def _refuse_stray_call(self) -> None:
        if self._stray_call and self._is_mid_round() and not self._awaiting_outcome():
            raise IllegalMove("move_after_round").at_line(self._stray_call)

    def _player_line(self, line: _lines.PlayerLine) -> None:
        game = self._game
        if line.rolls and not self._outcomes and (lifted := self._awaiting_outcome()):
            self._lift_cup(line, lifted)
            return
        self._refuse_missing_outcome()
        if line.rolls:
            self._refuse_stray_call()
        if game is None or (line.rolls and game.over and game.in_rounds):
            game = self._begin(throw_for_order=line.for_order)
        elif game.over and isinstance(game, DaHua):
            game = self._begin_without_rolls(line, game)
        entry = self._entry(line, game)
        if self._changes_the_starter(entry):
            self._lineup = self._lineup.started_by(entry.seat)
            game = game_after(self._lineup.round(*self._entries))
        # In Da Hua a move shows that everybody has shaken, with or without a line.
        unsaid = game.to_deal() if isinstance(game, DaHua) and not line.rolls else ()
        left_out = [Entry(seat, Action.ROLL, UNSEEN) for seat in unsaid]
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

    def _lift_cup(self, line: _lines.PlayerLine, game: DaHua) -> None:
        """Fill in a cup that was not known until the open, and judge any outcome again."""
        seat = self._lineup.seat_in_round(line.seat)
        rolls = ((at, e) for at, e in enumerate(self._entries) if e.move is Action.ROLL)
        at = max(at for at, roll in rolls if roll.seat == seat)
        if self._entries[at].dice or self._entries[at].known:
            self._refuse_missing_outcome()  # these dice would begin the next round
        dice, known = read_roll(line.text, game, seat)
        self._entries[at] = replace(self._entries[at], dice=dice, known=known)
        self._game = game_after(self._lineup.round(*self._entries))
        if self._outcomes:
            self._settle(self._game)

    def _begin_without_rolls(self, line: _lines.PlayerLine, last: DaHua) -> Game:
        game = self._begin()
        try:
            is_call = isinstance(self._entry(line, game).move, Call)
        except Unreadable:
            if not all(last.cups):
                raise
            is_call = False
        if not is_call:
            raise IllegalMove("move_after_round")
        if all(last.cups):
            self._stray_call = self._number
        return game

    def _changes_the_starter(self, entry: Entry) -> bool:
        """Whether this is a round's first move, and its player started though not due to."""
        if entry.move is Action.ROLL or any(e.move is not Action.ROLL for e in self._entries):
            return False
        if entry.seat == self._lineup.round().starter:
            return False
        was_due = self._due_to_start and self._seating.find(self._due_to_start) == entry.seat
        shown = shown_starter(self._lineup.round(*self._entries, entry))
        return shown is not None or bool(was_due and not entry.spoken)

    def _entry(self, line: _lines.PlayerLine, game: Game) -> Entry:
        seat = self._lineup.seat_in_round(line.seat)
        if line.rolls:
            if isinstance(game, DaHua) and game.history:
                raise IllegalMove("rolls_in_round")
            dice, known = read_roll(line.text, game, seat)
            for_order = line.for_order or game.phase() == ORDER
            return Entry(seat, Action.ROLL, dice, line.auto, line.spoken, for_order, known)
        if isinstance(game, BowlGame):
            raise IllegalMove("only_throws")
        if game.over:
            raise IllegalMove("move_after_round")
        if len(line.text) > LONGEST_CALL:
            raise Unreadable("too_long", limit=LONGEST_CALL)
        if (move := read_move_in(game, line.text, seat)) in SHAKES:
            raise Unreadable("shake_as_a_move")
        return Entry(
            seat, move, None, line.auto, line.spoken, line.for_order, reversals=line.reversals
        )
