"""The rounds of a record as far as it has been read, with the referee following along."""

from collections.abc import Callable
from typing import Final

from msgspec.structs import replace

from shaizhong.errors import IllegalMove, ShaizhongError, Unreadable
from shaizhong.games import EXACT, Action, Call, DaHua, DaHuaRules, Game
from shaizhong.games._internal import (
    MAX_PLAYERS,
    ORDER,
    SHAKES,
    UNSEEN,
    BowlGame,
    Report,
    awaits_outcome,
)
from shaizhong.notation._lines import PlayerLine
from shaizhong.notation._moves import LONGEST_CALL, read_move_in
from shaizhong.notation._names import Seating
from shaizhong.notation._outcomes import settled, with_outcome
from shaizhong.notation._record import Entry, Round
from shaizhong.notation._refereeing import Lineup, RulesLine, apply_entry, game_after, shown_starter
from shaizhong.notation._rolls import is_roll, read_roll

#: A suggested option must leave this many of the rounds before the refused one legal.
_ROUNDS_RECHECKED: Final = 100


class Progress:
    """Takes rolls, moves and outcomes one at a time, and works out where each round begins."""

    def __init__(self) -> None:
        #: The number of the line that is being read, and of the last that held any play.
        self.number, self.last_played = 1, 0
        self.rounds: list[Round] = []
        self.games: list[Game] = []
        self.rules_line = RulesLine(DaHuaRules(), 1, False, 0)
        self.seating = Seating(())
        #: The lineup of the latest round until that is stored, and then of the next.
        self.lineup = Lineup(DaHuaRules(), ())
        #: Whom the last round made starter. They may still start after a new ``players:``.
        self._due_to_start: str | None = None
        #: The latest round while it is in play or just over, its entries and its outcome lines.
        self.game: Game | None = None
        self.entries: list[Entry] = []
        self._outcomes: tuple[Report, ...] = ()
        #: The line of a call that came with no rolls after a round that had them all. It is taken
        #: for a slip, unless the round that it begins is played out.
        self._stray_call: int | None = None
        #: Whether any line so far has needed shorthand. Until then, one move a line is likelier.
        self.in_shorthand = False
        #: For each move of the present line that was refused, the rounds that new rules must allow.
        self.refused: dict[ShaizhongError, list[Round]] = {}

    def undoer(self) -> Callable[[], None]:
        """A function that takes back whatever is added from now on. It keeps ``refused``."""
        before, entries, stored = vars(self).copy(), self.entries.copy(), len(self.rounds)

        def undo() -> None:
            vars(self).update(before, entries=entries.copy())
            del self.rounds[stored:], self.games[stored:]

        return undo

    @property
    def names(self) -> tuple[str, ...]:
        """Those who play the latest round."""
        return self.lineup.playing

    def is_mid_round(self) -> bool:
        game = self.game
        return game is not None and not game.over and game.in_rounds

    def awaiting_outcome(self) -> DaHua | None:
        game = self.game
        return game if isinstance(game, DaHua) and awaits_outcome(game) else None

    def begin(self, *, throw_for_order: bool = False) -> Game:
        self.store_round()
        self.game = game_after(self.lineup.round(), throw_for_order=throw_for_order)
        return self.game

    def store_round(self, *, void: bool = False) -> None:
        game, self.game = self.game, None
        if game is None:
            return
        self.rounds.append(replace(self.lineup.round(*self.entries), void=void))
        self.games.append(game)
        self.entries, self._outcomes = [], ()
        self._due_to_start = self._stray_call = None
        if not void and game.next_starter() is not None:
            self.lineup = lineup = self.lineup.after(game)
            self._due_to_start = None if lineup.match else lineup.players[lineup.starter]

    def void(self) -> None:
        if self.game is None:
            raise IllegalMove("nothing_to_void")
        self.store_round(void=True)

    def is_dice(self, line: PlayerLine) -> bool:
        game, lineup = self.game, self.lineup
        if game is not None and game.over:
            lineup, game = lineup.after(game), None  # the next round's cups may be smaller
        in_play = game or game_after(lineup.round())
        return is_roll(line.text, in_play, lineup.seat_in_round(line.seat))

    def add_outcome(self, outcome: Report) -> None:
        if self.game is None:
            raise IllegalMove("outcome_too_early")
        # More repeats than there can be duels add nothing, and would slow every later line.
        if self._outcomes.count(outcome) < MAX_PLAYERS:
            self._outcomes, self.in_shorthand = (*self._outcomes, outcome), True
            self._settle(self.game)

    def _settle(self, game: Game) -> None:
        assert isinstance(game, DaHua)
        self.game = game = settled(game, self._outcomes, self.names)
        self.entries[-1] = with_outcome(self.entries[-1], game)

    def refuse_missing_outcome(self) -> None:
        if (game := self.awaiting_outcome()) is None:
            return
        if (duels := len(game.calling.standing)) > 1:
            raise IllegalMove("outcomes_missing", duels=duels)
        is_exact = game.calling.ending is EXACT
        raise IllegalMove("exact_needs_count" if is_exact else "outcome_missing")

    def refuse_stray_call(self) -> None:
        if self._stray_call and self.is_mid_round() and not self.awaiting_outcome():
            raise IllegalMove("move_after_round").at_line(self._stray_call)

    def add_line(self, line: PlayerLine) -> None:
        game = self.game
        if line.rolls and not self._outcomes and (lifted := self.awaiting_outcome()):
            self.lift_cup(line, lifted)
            return
        self.refuse_missing_outcome()
        if line.rolls:
            self.refuse_stray_call()
        if game is None or (line.rolls and game.over and game.in_rounds):
            game = self.begin(throw_for_order=line.for_order)
        elif game.over and isinstance(game, DaHua):
            game = self._begin_without_rolls(line, game)
        entry = self._entry(line, game)
        if self._changes_the_starter(entry):
            self.lineup = self.lineup.started_by(entry.seat)
            game = game_after(self.lineup.round(*self.entries))
        # In Da Hua a move shows that everybody has shaken, with or without a line.
        unsaid = game.to_deal() if isinstance(game, DaHua) and not line.rolls else ()
        left_out = [Entry(seat, Action.ROLL, UNSEEN) for seat in unsaid]
        self.in_shorthand |= bool(left_out)
        for each in (*left_out, entry):
            self.entries.append(each)
            try:
                self.game = game = apply_entry(game, each, self.names)
            except ShaizhongError as refusal:
                earliest = max(self.rules_line.first_round, len(self.rounds) - _ROUNDS_RECHECKED)
                refused = self.lineup.round(*self.entries)
                self.refused[refusal] = [refused, *self.rounds[earliest:]]
                raise

    def lift_cup(self, line: PlayerLine, game: DaHua) -> None:
        """Fill in a cup that was not known until the open, and judge any outcome again."""
        seat = self.lineup.seat_in_round(line.seat)
        rolls = ((at, e) for at, e in enumerate(self.entries) if e.move is Action.ROLL)
        at = max(at for at, roll in rolls if roll.seat == seat)
        if self.entries[at].dice or self.entries[at].known:
            self.refuse_missing_outcome()  # these dice would begin the next round
        dice, known = read_roll(line.text, game, seat)
        self.entries[at] = replace(self.entries[at], dice=dice, known=known)
        self.game = game_after(self.lineup.round(*self.entries))
        if self._outcomes:
            self._settle(self.game)

    def _begin_without_rolls(self, line: PlayerLine, last: DaHua) -> Game:
        game = self.begin()
        try:
            is_call = isinstance(self._entry(line, game).move, Call)
        except Unreadable:
            if not all(last.cups):
                raise
            is_call = False
        if not is_call:
            raise IllegalMove("move_after_round")
        if all(last.cups):
            self._stray_call = self.number
        return game

    def _changes_the_starter(self, entry: Entry) -> bool:
        """Whether this is a round's first move, and its player started though not due to."""
        if entry.move is Action.ROLL or any(e.move is not Action.ROLL for e in self.entries):
            return False
        if entry.seat == self.lineup.round().starter:
            return False
        was_due = self._due_to_start and self.seating.find(self._due_to_start) == entry.seat
        shown = shown_starter(self.lineup.round(*self.entries, entry))
        return shown is not None or bool(was_due and not entry.spoken)

    def _entry(self, line: PlayerLine, game: Game) -> Entry:
        seat = self.lineup.seat_in_round(line.seat)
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
