"""What happened in a game, in words and as JSON, for the commands that tell of it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from shaizhong._cli.options import language, words
from shaizhong.games import ChuHong, ChuHongRules, DaHua, Mark, Name, Outcome, Score, Throw, ZuiLu
from shaizhong.notation import Replay, Round, say
from shaizhong.notation._internal import split_by_game

if TYPE_CHECKING:
    from shaizhong._cli._screen import Screen


def sentences(*parts: str) -> str:
    return (" " if language() == "en" else "").join(filter(None, parts))


def round_ending(game: DaHua, names: Sequence[str]) -> str:
    """Who lost a finished round of Da Hua, and why."""
    result, calling = game.result, game.calling
    assert result is not None
    loser = names[result.loser]
    if calling.last is None or calling.caller is None or calling.challenger is None:
        return words("term.third_straight", loser=loser)
    duel = words(
        "term.opened" if calling.stake == 1 else "term.doubled",
        caller=names[calling.caller],
        challenger=names[calling.challenger],
        call=say(calling.last, language()),
    )
    key = "term.gave_up" if result.count is None else "term.counted"
    return sentences(duel, words(key, loser=loser, stake=result.stake, total=result.count))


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


def show_tally(screen: "Screen", totals: Mapping[str, Score], rounds: Iterable[Round]) -> None:
    """The totals of these rounds of one game. Chu Hong's also have the antes, and the net."""
    antes: Counter[str] = Counter()
    for round_ in rounds:
        if isinstance(round_.rules, ChuHongRules) and not round_.void:
            antes.update(dict.fromkeys(round_.players, round_.rules.ante))
    columns = ["player", "won", "lost"]
    rows: list[list[object]] = [[name, score.won, score.lost] for name, score in totals.items()]
    if antes:
        columns += ["ante", "net"]
        for row, (name, score) in zip(rows, totals.items(), strict=True):
            net = score.won - score.lost - antes[name]
            row += [antes[name], f"{net:+}" if net else 0]
    headings = [words(f"term.heading.{column}") for column in columns]
    screen.table(rows, headings, "<".ljust(len(columns), ">"))


def summary(replayed: Replay) -> dict[str, Any]:
    """A record's result, for scripts."""
    games = {game: _totals(part) for game, part in split_by_game(replayed).items()}
    fields: dict[str, Any] = {"totals": _totals(replayed), "games": games}
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        if isinstance(game, DaHua):
            rounds = fields.setdefault("rounds", [])
            if (result := game.result) and not round_.void:
                loser = round_.players[result.loser]
                rounds.append({"loser": loser, "stake": result.stake, "count": result.count})
        elif isinstance(game, ChuHong):
            fields["pot"] = game.players * game.rules.ante if round_.void else game.pot
    return fields


def _totals(replayed: Replay) -> dict[str, dict[str, int]]:
    return {name: {"won": s.won, "lost": s.lost} for name, s in replayed.totals.items()}


def ratio(fraction: Fraction) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"


def percent(chance: Fraction) -> str:
    """A chance that never rounds to impossible or to certain."""
    if chance.denominator == 1:
        return f"{100 * chance}%"
    shown = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(shown, shown)
