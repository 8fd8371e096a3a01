"""Zui Lü and Chu Hong in the terminal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from shaizhong._cli.games import Part
from shaizhong._cli.options import language, sentences, words
from shaizhong._cli.screen import digits
from shaizhong.errors import ShaizhongError
from shaizhong.games import Action, ChuHong, Mark, ZuiLu, start_game
from shaizhong.games._internal import Name, Outcome, Throw
from shaizhong.notation import Round, read_move


class BowlPart(Part[ZuiLu | ChuHong]):
    @staticmethod
    def story(round_: Round) -> Iterator[str]:
        names, for_order = round_.players, any(entry.for_order for entry in round_.entries)
        game = start_game(round_.rules, len(names), throw_for_order=for_order)
        for entry in round_.entries:
            game = game.apply(entry.seat, entry.move, entry.dice)
            assert isinstance(game, ZuiLu | ChuHong)
            thrown = {"name": names[entry.seat], "dice": " ".join(map(str, entry.dice or ()))}
            if game.last is None:
                yield words("term.threw_for_order", **thrown)
            else:
                line = words("term.throw_line", **thrown, title=throw_title(game.last.throw))
                yield sentences(line, _outcome_words(game, names))

    @staticmethod
    def ending(game: ZuiLu | ChuHong, names: tuple[str, ...]) -> str:
        state = words("term.game_over" if game.over else "term.unfinished")
        return sentences(state, _pot_words(game))

    def play(self, most_rounds: int | None) -> Iterator[None]:
        self._throw_for_order()
        lap = 0
        while not self._game.over:
            view = self._game.view(None)
            if view.lap != lap:
                lap = view.lap
                title = words("term.turn_title", number=lap, turns=self._game.rules.turns)
                self._screen.line("\n", title, style="bold")
            self._throw(self._game.turn)
            yield
        self._screen.line("\n", self.ending(self._game, self._names))

    def _throw_for_order(self) -> None:
        self._screen.line("\n", words("term.order_title"), style="bold")
        while self._game.ordering:
            throws = []
            for seat in self._game.awaited:
                (face,) = self._session.apply(seat, Action.ROLL)
                throws.append(words("term.order_die", name=self._names[seat], face=face))
            self._screen.line(words("list.separator").join(throws))
        order = [self._names[seat] for (seat,) in self._game.view(None).order]
        self._screen.line(words("term.order", players=order))

    def _throw(self, seat: int) -> None:
        name, by_person = self._names[seat], seat in self._session.people
        if by_person:
            self._screen.line()
            mark = _mark_words("term.mark", self._game.mark, self._names)
            if standing := sentences(mark, _pot_words(self._game)):
                self._screen.line(standing, style="dim")
            while not _means_throw(self._keyboard.ask(words("term.ask.throw", name=name))):
                self._screen.line(words("term.help.bowl"), style="yellow")
        else:
            self._keyboard.pause()
        dice = self._session.apply(seat, Action.ROLL)
        outcome = self._game.last
        assert outcome is not None
        title = throw_title(outcome.throw)
        if outcome.throw.kind == "void" and not by_person:
            self._screen.line(words("term.threw", name=name), digits(dice), "  ", (title, "dim"))
            return
        self._screen.line("\n" * (not by_person), words("term.threw", name=name), digits(dice))
        self._screen.dice(dice)
        self._screen.line(title, style="bold")
        again = words("term.throw_again") if outcome.again and by_person else ""
        if story := sentences(_outcome_words(self._game, self._names), again):
            self._screen.line(story)


PART = BowlPart


def _means_throw(line: str) -> bool:
    with suppress(ShaizhongError):
        return line.casefold() in ("", "r", "t", "y") or read_move(line) is Action.ROLL
    return False


def throw_title(throw: Throw) -> str:
    """A throw's kind, and its name if it has one."""
    kind = words(f"kind.{throw.kind}")
    if throw.points is not None:
        kind = words("term.contest_of", points=throw.points)
    if throw.name is None:
        return kind
    return words("term.named_throw", kind=kind, name=throw_name(throw.name))


def throw_name(name: Name) -> str:
    characters, gloss = {
        "en": (name.traditional, name.gloss),
        "zh-Hans": (name.simplified, name.gloss_simplified),
        "zh-Hant": (name.traditional, name.gloss_traditional),
    }[language()]
    glossed = words("term.glossed", name=characters, pinyin=name.pinyin, gloss=gloss)
    return words("term.tentative", gloss=glossed) if name.tentative else glossed


def _outcome_words(game: ZuiLu | ChuHong, names: Sequence[str]) -> str:
    """What a game's latest throw won and lost, against which mark, and why."""
    outcome = game.last
    assert outcome is not None
    name, mark = names[outcome.seat], outcome.mark
    in_full = game.rules.outcome(outcome.throw, mark)
    said = [_mark_words("term.against_mark", mark, names), mark_bonus(in_full)]
    if outcome.won < in_full.won:
        said.append(words("term.pot_short", stake=in_full.won, pot=outcome.won))
    if outcome.won:
        said.append(words("term.won", name=name, stake=outcome.won))
    if outcome.lost:
        said.append(words("term.lost", name=name, stake=outcome.lost))
    if mark and outcome.owner_lost:
        said.append(words("term.owner_lost", name=names[mark.seat], stake=outcome.owner_lost))
    return sentences(*said)


def mark_bonus(outcome: Outcome) -> str:
    """Why a throw that answers a mark pays more than its dice are worth, if it does."""
    usual, paid = outcome.throw.won + outcome.throw.lost, outcome.won + outcome.lost
    return words("term.mark_bonus", usual=usual, stake=paid) if 0 < usual < paid else ""


def _mark_words(key: str, mark: Mark | None, names: Sequence[str]) -> str:
    return words(key, points=mark.points, name=names[mark.seat]) if mark else ""


def _pot_words(game: ZuiLu | ChuHong) -> str:
    return words("term.pot", pot=game.pot) if isinstance(game, ChuHong) else ""
