"""Da Hua in the terminal: whom to ask and when, what is shown, and what may be said."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

from shaizhong._cli.games import PartInRounds
from shaizhong._cli.options import language, sentences, words
from shaizhong._cli.screen import digits
from shaizhong.dice import Dice
from shaizhong.errors import ShaizhongError, Unreadable
from shaizhong.games import Action, Call, Calling, DaHua, DaHuaRules, Duel, Move, OpenMany, Reversal
from shaizhong.games._internal import awaits_outcome, match_after
from shaizhong.notation import Entry, read_move, say
from shaizhong.notation._internal import Seating, apply_entry, read_player_line, with_colon

_LOOK: Final = ("dice", "look", "骰子", "看")
_SHAKE_ANSWERS: Final = {
    **dict.fromkeys(("y", "yes", "r", "是", "要"), Action.ROLL),
    **dict.fromkeys(("", "n", "no", "k", "不", "否", "不要"), Action.KEEP),
}
# More than these would not fit a window of 24 lines.
_MOST_CUPS_DRAWN: Final = 3
_MOST_MOVES_RECALLED: Final = 12


class DaHuaPart(PartInRounds[DaHua]):
    """Rounds of Da Hua between bots and the people at one keyboard."""

    @staticmethod
    def ending(game: DaHua, names: tuple[str, ...]) -> str:
        if awaits_outcome(game):
            return words("term.no_outcome")
        if not game.over:
            return words("term.unfinished")
        kind = words("term.palifico") if game.rules.palifico_round else ""
        if reversals := game.calling.reversals:
            kind = sentences(kind, words("term.reversals", count=reversals))
        first, *rest = _duel_endings(game, names)
        if match := match_after(game):
            left = "" if match.over else _dice_left(names, match.dice)
            rest.append(sentences(_match_news(game, names), left))
        return "\n  ".join([sentences(kind, first), *rest])

    def _help(self) -> Iterator[str]:
        yield from super()._help()
        yield from _help_for_rules(self._game.rules)

    def _play_round(self) -> None:
        self._show_match()
        self._shake()
        while not self._game.over:
            seat, move = self._next_move()
            self._session.apply(seat, move)
            self._show_move(len(self._game.history) - 1)
            if isinstance(move, Reversal):
                self._show_direction()
        self._show_ending()

    def _shake(self) -> None:
        self._session.deal()
        people = self._session.people
        if self._alone and people:
            self._show_own_dice(people[0])
        # At a larger table people may cut in before their turn, so they all look first.
        looking = people if self._secret and self._game.players > 2 else ()
        for seat in self._game.shaking or looking:
            if self._game.over:
                return
            shown = len(self._game.straights)
            if seat in people:
                self._settle_own_dice(seat)
            while seat in self._game.shaking:
                self._session.apply(*self._session.bots_move() or (seat, Action.KEEP))
            for shaker, dice in self._game.straights[shown:]:
                said = words("term.showed_straight", name=self._names[shaker])
                self._screen.line(said, digits(dice))

    def _settle_own_dice(self, seat: int) -> None:
        # Everybody takes the keyboard. Asking only those with a straight would reveal who has one.
        self._pass_keyboard(seat)
        with self._privacy():
            if self._secret or (not self._alone and self._may_reshake(seat)):
                self._show_own_dice(seat)
            while self._may_reshake(seat) and self._wants_reshake():
                self._session.apply(seat, Action.ROLL)
                self._show_own_dice(seat)
            if self._secret:
                self._keyboard.ask(words("term.ask.hide"))
        if Action.KEEP in self._game.legal_moves(seat):
            self._session.apply(seat, Action.KEEP)

    def _may_reshake(self, seat: int) -> bool:
        return Action.ROLL in self._game.legal_moves(seat)

    def _wants_reshake(self) -> bool:
        self._screen.line(words("term.a_straight"))
        while True:
            line = self._keyboard.ask(words("term.ask.reshake"))
            try:
                move = _SHAKE_ANSWERS.get(line.casefold()) or read_move(line, self._game.calling)
            except ShaizhongError:
                continue
            if move in (Action.ROLL, Action.KEEP):
                return move is Action.ROLL
            # A script cannot know that it holds a straight: its next move keeps the dice.
            if not self._keyboard.interactive:
                self._keyboard.put_back(line)
                return False

    def _next_move(self) -> tuple[int, Move]:
        turn, *others = self._game.actors
        waiting = [seat for seat in others if seat in self._session.people]
        on_bot = turn not in self._session.people
        if waiting and on_bot and self._keyboard.interactive:
            if cut_in := self._ask_cut_in(waiting[0]):
                return cut_in
        elif on_bot:
            self._keyboard.pause()
        return self._session.bots_move() or self._ask_on_turn(turn, waiting)

    def _ask_cut_in(self, seat: int) -> tuple[int, Move] | None:
        if self._alone:
            moves = [str(move) for move in self._game.legal_moves(seat)]
            return self._ask(words("term.ask.cut_in", moves=moves), seat, may_pass=True)
        prompt = words("term.ask.cut_in_named", example=self._example_cut_in(seat))
        return self._ask(prompt, None, may_pass=True)

    def _example_cut_in(self, seat: int) -> str:
        return f"{self._names[seat]}: {words(f'move.{self._game.legal_moves(seat)[0]}')}"

    def _ask_on_turn(self, seat: int, waiting: list[int]) -> tuple[int, Move]:
        name = self._names[seat]
        if self._secret:
            if waiting:
                example = self._example_cut_in(waiting[0])
                self._screen.line(words("term.may_cut_in", example=example), style="dim")
            if said := self._ask(words("term.ask.take_keyboard", name=name), seat, may_pass=True):
                return said
        with self._privacy():
            if not self._alone:
                self._show_own_dice(seat)
            if self._secret:
                self._show_match()
                for number in range(len(self._game.history))[-_MOST_MOVES_RECALLED:]:
                    self._show_move(number)
                if self._game.calling.reversals:
                    self._show_direction()
            for text in _choices(self._game.calling, self._names):
                self._screen.line(text, style="dim")
            said = self._ask(name, seat, may_pass=False)
        assert said is not None
        return said

    def _ask(self, prompt: str, seat: int | None, *, may_pass: bool) -> tuple[int, Move] | None:
        """A legal move by ``seat``, or by any person who gives a name. None is a pass."""
        while True:
            line = self._keyboard.ask(prompt)
            if not line and may_pass:
                return None
            if line.casefold() in _LOOK and seat is not None:
                if self._secret and may_pass:
                    return None
                self._show_own_dice(seat)
            elif line:
                with self._keyboard.refusing():
                    return self._legal_move(line, seat)

    def _legal_move(self, line: str, seat: int | None) -> tuple[int, Move]:
        seating = Seating(self._session.at_keyboard)
        # "我喊：4个6" has a colon too, but no player's name before it.
        with suppress(Unreadable):
            punctuated = line if self._is_move(line) else with_colon(line, seating, DaHua.name)
            named = read_player_line(punctuated, seating, DaHua.name)
            if not named.rolls:
                # People sit first, so their places at the keyboard are their seats at the table.
                seat, line = self._session.lineup.seat_in_round(named.seat), named.text
        move = read_move(line, self._game.calling, seat=seat)
        if seat is None:
            raise Unreadable("say_who_moves", name=self._names[self._session.people[0]], text=line)
        apply_entry(self._game, Entry(seat, move), self._names)
        return seat, move

    def _is_move(self, line: str) -> bool:
        """Whether the line needs no name taken off it: 三个四 is not a move by 三."""
        try:
            read_move(line, self._game.calling)
        except ShaizhongError:
            return False
        return True

    def _show_own_dice(self, seat: int) -> None:
        self._show_dice(seat, self._game.view(seat).dice)

    def _show_match(self) -> None:
        """Where the match stands, if the round is part of one."""
        game = self._game
        if game.rules.lose != "die":
            return
        dice = game.rules.dice_per_seat(game.players)
        in_all = words("term.dice_in_all", count=sum(dice))
        out = [seat.name for seat in self._session.seats if seat.name not in self._names]
        watching = words("term.watching", players=out) if out else ""
        self._screen.line(sentences(_dice_left(self._names, dice), in_all, watching))
        if game.rules.palifico_round:
            is_free = game.calling.face_changers
            means = words("term.palifico_free_means" if is_free else "term.palifico_means")
            self._screen.line(sentences(words("term.palifico"), means))

    def _show_direction(self) -> None:
        """The order of play from the seat on turn, and what the reversals will cost."""
        calling, players = self._game.calling, self._game.players
        seats = ((calling.turn + calling.direction * place) % players for place in range(players))
        order = " → ".join(self._names[seat] for seat in seats)
        said = words("term.direction", order=order, extra=calling.reversals)
        self._screen.line("  ", said, style="dim")

    def _show_move(self, number: int) -> None:
        seat, move = self._game.history[number]
        before = self._game.history[number - 1][1] if number else None
        after = before if isinstance(before, Call) else None
        said = say(move, language(), after=after)
        aid = ""
        if language() == "en":
            aid = f"{say(move, 'zh-Hans', after=after)} {say(move, 'pinyin', after=after)}"
            said = f"{said:<19} "
        self._screen.line("  ", self._label(seat), (said, "bold"), (aid, "dim"))

    def _show_ending(self) -> None:
        game = self._game
        for duel, text in enumerate(_duel_endings(game, self._names)):
            self._screen.line()
            if cups := game.view(None).cups:
                self._show_cups(cups, game.calling.standing[duel][1])
            self._screen.line(text, style="bold")
        if news := _match_news(game, self._names):
            self._screen.line(news, style="bold")

    def _show_cups(self, cups: Sequence[Dice], call: Call) -> None:
        rules, widest = self._game.rules, max(map(len, cups))
        for seat, cup in enumerate(cups):
            lit, gives = rules.matches(cup, call), rules.count(cup, call)
            key = "term.gives_with_bonus" if gives > sum(lit) else "term.gives"
            if rules.straight == "zero" and rules.is_straight(cup):
                key = "term.straight_gives_none"
            gap = "   " * (widest - len(cup)) + "  "
            self._screen.line(self._label(seat), digits(cup, lit), gap, words(key, total=gives))
            if len(cups) <= _MOST_CUPS_DRAWN and len(self._game.calling.standing) == 1:
                self._screen.dice(cup, lit)


PART = DaHuaPart


def _choices(calling: Calling, names: Sequence[str]) -> Iterator[str]:
    """What the seat on turn may say."""
    moves = calling.legal_moves()
    actions = [str(move) for move in moves if not isinstance(move, Call | OpenMany)]
    lowest = [str(call) for call in calling.lowest_calls]
    offer = words("term.lowest", calls=lowest) if lowest else ""
    if calling.must_say_fei():
        offer = words("hint.say_fei", reason=offer)
    rest = words("term.or_say" if lowest else "term.say", moves=actions) if actions else ""
    yield sentences(_standing(calling), offer, rest)
    if reversal := next((move for move in moves if isinstance(move, Reversal)), None):
        yield words("term.lowest_reversal", call=str(reversal))
    for move in moves:
        if isinstance(move, OpenMany):
            opened = [names[seat] for seat, _ in calling.standing[: move.calls]]
            yield words("term.would_open", move=str(move), players=opened)


def _help_for_rules(rules: DaHuaRules) -> Iterator[str]:
    """What ``help`` says after the plain call: only the moves that these rules have."""
    ones_can_be_tamed = rules.wild == "until-zhai"
    for applies, key in (
        (ones_can_be_tamed and rules.zhai, "zhai"),
        (ones_can_be_tamed and rules.fei != "never", "fei"),
        (True, "raise_or_open"),
        (rules.max_stake > 1, "pi"),
        (rules.reverse, "reverse"),
        (rules.open_many, "open_many"),
        (rules.exact is True, "exact"),
        (rules.exact == "always", "exact_always"),
        (True, "look"),
        (rules.ones == "half", "ones_half"),
        (rules.order == "face", "order_face"),
        (rules.lose == "die", "match"),
        (rules.palifico is True, "palifico"),
        (rules.palifico == "free", "palifico_free"),
    ):
        if applies:
            yield words(f"term.help.{key}")


def _standing(calling: Calling) -> str:
    if calling.stake > 1:
        return words("term.stake", stake=calling.stake)
    if calling.last and calling.rules.wild == "until-zhai":
        zhai = "term.ones_called" if calling.last.face == 1 else "term.ones_not_wild"
        return words(zhai if calling.last.zhai else "term.ones_wild")
    return ""


def _duel_endings(game: DaHua, names: Sequence[str]) -> list[str]:
    """Who lost each duel of a finished round, and why."""
    result, calling = game.result, game.calling
    assert result is not None
    if calling.challenger is None:
        assert result.loser is not None
        stake = _stake(game, result.stake)
        return [words("term.third_straight", loser=names[result.loser], stake=stake)]
    return [
        sentences(_challenge(game, names, at, *standing), _verdict(game, names, duel))
        for at, (standing, duel) in enumerate(zip(calling.standing, result.duels, strict=True))
    ]


def _match_news(game: DaHua, names: Sequence[str]) -> str:
    """Whom a finished round put out of its match, and who won that."""
    if (match := match_after(game)) is None:
        return ""
    seats = zip(names, match.dice, strict=True)
    news = [words("term.is_out", name=name) for name, dice in seats if not dice]
    if match.winner is not None:
        news.append(words("term.wins_match", name=names[match.winner]))
    return sentences(*news)


def _dice_left(names: Sequence[str], dice: Sequence[int]) -> str:
    seats = zip(names, dice, strict=True)
    return words("term.dice_left", players=[f"{name} ({held})" for name, held in seats if held])


def _challenge(game: DaHua, names: Sequence[str], duel: int, caller: int, call: Call) -> str:
    calling = game.calling
    assert calling.challenger is not None
    assert game.result is not None
    key = "term.doubled" if calling.stake > 1 else "term.opened_too" if duel else "term.opened"
    return words(
        "term.said_exact" if game.result.ending == "exact" else key,
        caller=names[caller],
        challenger=names[calling.challenger],
        call=say(call, language()),
    )


def _verdict(game: DaHua, names: Sequence[str], duel: Duel) -> str:
    assert game.result is not None
    if duel.loser is None:
        seat, players = game.turn, game.players
        is_full = game.rules.dice_per_seat(players)[seat] == game.rules.full_cups(players)[seat]
        key = "term.exact_with_full_cup" if is_full else "term.exact_was_right"
        return words(key, name=names[seat], total=duel.count)
    key = "term.uncounted" if duel.count is None else "term.counted"
    if not duel.stake:
        return words(f"{key}.no_dice", loser=names[duel.loser], total=duel.count)
    key = "term.gave_up" if game.result.ending == "give up" else key
    return words(key, loser=names[duel.loser], stake=_stake(game, duel.stake), total=duel.count)


def _stake(game: DaHua, stake: int) -> str:
    return words("term.dice", count=stake) if game.rules.lose == "die" else str(stake)
