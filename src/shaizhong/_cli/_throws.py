"""The throws of the old games, in words."""

from collections.abc import Sequence

from shaizhong._cli._report import sentences
from shaizhong._cli.options import language, words
from shaizhong.games import ChuHong, Mark, Name, Outcome, Throw, ZuiLu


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
