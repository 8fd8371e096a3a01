"""What the terminal says of Zui Lü and Chu Hong."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

from shaizhong._cli.games import TerminalPart
from shaizhong._cli.options import language, sentences, words
from shaizhong.games import ChuHong, Mark, ZuiLu, start_game
from shaizhong.games._internal import Name, Outcome, Throw
from shaizhong.notation import Round


class _BowlTerminal(TerminalPart[ZuiLu | ChuHong]):
    def story(self, round_: Round) -> Iterator[str]:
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
                yield sentences(line, outcome_words(game, names))

    def ending(self, game: ZuiLu | ChuHong, names: tuple[str, ...]) -> str:
        state = words("term.game_over" if game.over else "term.unfinished")
        return sentences(state, pot_words(game))

    def add_to_summary(self, fields: dict[str, Any], round_: Round, game: ZuiLu | ChuHong) -> None:
        if isinstance(game, ChuHong):
            fields["pot"] = game.players * game.rules.ante if round_.void else game.pot


PART: Final = _BowlTerminal()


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


def outcome_words(game: ZuiLu | ChuHong, names: Sequence[str]) -> str:
    """What a game's latest throw won and lost, against which mark, and why."""
    outcome = game.last
    assert outcome is not None
    name, mark = names[outcome.seat], outcome.mark
    owner = names[mark.seat] if mark else ""
    in_full = game.rules.outcome(outcome.throw, mark)
    return sentences(
        mark_words("term.against_mark", mark, names),
        mark_bonus(in_full),
        words("term.pot_short", stake=in_full.won, pot=outcome.won)
        if outcome.won < in_full.won
        else "",
        words("term.won", name=name, stake=outcome.won) if outcome.won else "",
        words("term.lost", name=name, stake=outcome.lost) if outcome.lost else "",
        words("term.owner_lost", name=owner, stake=outcome.owner_lost)
        if outcome.owner_lost
        else "",
    )


def mark_bonus(outcome: Outcome) -> str:
    """Why a throw that answers a mark pays more than its dice are worth, if it does."""
    usual, paid = outcome.throw.won + outcome.throw.lost, outcome.won + outcome.lost
    return words("term.mark_bonus", usual=usual, stake=paid) if 0 < usual < paid else ""


def mark_words(key: str, mark: Mark | None, names: Sequence[str]) -> str:
    return words(key, points=mark.points, name=names[mark.seat]) if mark else ""


def pot_words(game: ZuiLu | ChuHong) -> str:
    return words("term.pot", pot=game.pot) if isinstance(game, ChuHong) else ""
