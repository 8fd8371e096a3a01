"""``shaizhong odds`` and ``score``: exact chances, and what a throw of real dice is worth."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import click
from msgspec.structs import replace

from shaizhong._cli.games.bowl import mark_bonus, throw_name, throw_title
from shaizhong._cli.options import json_option, language, print_json, rules_option, sentences, words
from shaizhong._cli.screen import Screen
from shaizhong.dice import read_dice
from shaizhong.errors import BadRules, Unreadable
from shaizhong.games import EXACT, Call, Calling, DaHuaRules, parse_rules
from shaizhong.games._internal import Name, Outcome, as_call
from shaizhong.notation import read_move, say
from shaizhong.notation._internal import read_game_name
from shaizhong.odds import call_chance, expected_throw, expected_turn, kind_chances, throw_chances
from shaizhong.odds._internal import BowlRules, checked_mark

mark_option = click.option(
    "--mark", type=int, metavar="POINTS", help="Zui Lü and Chu Hong: the contest throw to beat."
)

_ODDS_EXAMPLES = """\b
Examples:
  shaizhong odds dahua --dice 13356 --players 4 --call "seven 3s"
  shaizhong odds dahua --dice 13356 --call 4个3斋 --rules guangdong
  shaizhong odds dahua --dice 135 --call 4x3 --rules "dudo dice-left=3,5,2"
  shaizhong odds zuilu
  shaizhong odds chuhong --rules manual --mark 9 --names
"""


@click.command(epilog=_ODDS_EXAMPLES)
@click.argument("game")
@click.option("--dice", metavar="DICE", help="Da Hua: your own dice.")
@click.option("--call", metavar="TEXT", help="Da Hua: the call, said in any way.")
@click.option("--players", type=int, metavar="N", help="Da Hua: how many play.  [default: 2]")
@mark_option
@click.option("--names", is_flag=True, help="Zui Lü and Chu Hong: list every named throw too.")
@rules_option
@json_option
def odds_command(
    game: str,
    dice: str | None,
    call: str | None,
    players: int | None,
    mark: int | None,
    names: bool,
    rules: str,
    as_json: bool,
) -> None:
    """Work out exact chances.

    For dahua, the chance that a call is true, given your dice alone. For zuilu and chuhong, the
    chance of each kind of throw, and what a throw and a turn are worth on average.
    """
    game = read_game_name(game)
    table_rules = parse_rules(game, rules)
    if isinstance(table_rules, DaHuaRules):
        _refuse_given(game, mark=mark, names=names or None)
        if dice is None or call is None:
            raise Unreadable("odds_needs_dice_and_call")
        if players is None:
            players = table_rules.fixed_players or 2
        _call_odds(table_rules, dice, call, players, as_json)
    elif isinstance(table_rules, BowlRules):
        _refuse_given(game, dice=dice, call=call, players=players)
        _throw_odds(game, table_rules, mark, names, as_json)
    else:
        raise BadRules("no_odds_for_game", game=f"game.{game}")


def _refuse_given(game: str, **options: object) -> None:
    for option, value in options.items():
        if value is not None:
            raise Unreadable("flag_not_for_game", flag=f"--{option}", game=f"game.{game}")


def _call_odds(rules: DaHuaRules, dice: str, text: str, players: int, as_json: bool) -> None:
    calling = Calling.start(players, rules)
    call = read_move(text, calling)
    if not isinstance(call, Call):
        raise Unreadable("odds_needs_a_call", text=text)
    call, hand = as_call(call), read_dice(dice)
    if rules.lose == "die" and len(hand) not in rules.dice_per_seat(players):
        raise Unreadable("odds_needs_dice_left", count=len(hand))
    chance = call_chance(call, hand, players, rules)
    exactly = chance - call_chance(replace(call, quantity=call.quantity + 1), hand, players, rules)
    may_say_exact = EXACT in calling.ladder.out_of_turn
    held, others = rules.count(hand, call), sum(rules.dice_per_seat(players)) - len(hand)
    assumes = words("term.odds.assumes")
    if as_json:
        fields = {"probability": float(chance), "fraction": _ratio(chance)}
        fields.update(call=str(call), held=held, assumes=assumes)
        if may_say_exact:
            fields.update(exact=float(exactly), exact_fraction=_ratio(exactly))
        print_json(fields)
        return
    screen = Screen()
    screen.dice(hand, rules.matches(hand, call))
    needed = call.quantity - held
    key = "term.odds.needs" if needed > 0 else "term.odds.enough"
    screen.line(words(key, held=held, needed=needed, count=others))
    said = say(call, language())
    screen.line(words("term.odds.chance", call=said, chance=_percent(chance)), style="bold")
    screen.line(words("term.odds.exactly", fraction=_ratio(chance)))
    if may_say_exact:
        screen.line(words("term.odds.spot_on", total=call.quantity, chance=_percent(exactly)))
    screen.line(assumes, style="dim")


def _throw_odds(game: str, rules: BowlRules, mark: int | None, names: bool, as_json: bool) -> None:
    chances, kinds = throw_chances(rules), kind_chances(rules)
    total = 6 ** len(next(iter(chances)).dice)
    means = {"throw": expected_throw(rules, mark), "turn": expected_turn(rules, mark)}
    named = _named_throws(rules, mark, total) if names else []
    if as_json:
        fields = {"kinds": {kind: int(p * total) for kind, p in kinds.items()}, "throws": total}
        for span, mean in means.items():
            fields[f"expected_{span}"] = {"won": _ratio(mean.won), "lost": _ratio(mean.lost)}
        if names:
            fields["names"] = {row.name.traditional: row.ways for row in named}
            fields["pays"] = {
                name.traditional: {"won": paid.won, "lost": paid.lost, "points": paid.throw.points}
                for name, _, _, paid in named
            }
        print_json(fields)
        return

    def table(rows: Iterable[Sequence[object]], columns: Sequence[str], align: str) -> None:
        screen.line()
        screen.table(rows, [words(f"term.heading.{each}", total=total) for each in columns], align)

    screen = Screen()
    screen.line(words("term.game_title", game=f"game.{game}", rules=rules), style="bold")
    by_kind = [(words(f"kind.{kind}"), p * total, _percent(p)) for kind, p in kinds.items()]
    table(by_kind, ("kind", "ways", "chance"), "<>>")
    averages = [
        (words(f"term.odds.{span}"), f"{float(mean.won):.4f}", f"{float(mean.lost):.4f}")
        for span, mean in means.items()
    ]
    table(averages, ("average", "won", "lost"), "<>>")
    screen.line(words("term.odds.no_mark" if mark is None else "term.odds.mark", mark=mark))
    if names:
        by_name = [(row.dice, row.ways, _pays(row.paid), throw_name(row.name)) for row in named]
        table(by_name, ("dice", "ways", "pays", "name"), "<><<")


class _Named(NamedTuple):
    """The throws that share a name, which are all worth the same."""

    name: Name
    #: The first of them, and an ellipsis if there are more.
    dice: str
    ways: int
    paid: Outcome


def _named_throws(rules: BowlRules, mark: int | None, total: int) -> list[_Named]:
    chances, rival, named = throw_chances(rules), checked_mark(rules, mark), []
    for name in dict.fromkeys(throw.name for throw in chances if throw.name):
        throws = [throw for throw in chances if throw.name == name]
        dice = "".join(map(str, throws[0].dice)) + ("…" if len(throws) > 1 else "")
        ways = int(total * sum(chances[throw] for throw in throws))
        named.append(_Named(name, dice, ways, rules.outcome(throws[0], rival)))
    return named


def _pays(outcome: Outcome) -> str:
    phrases = _amounts("pays", outcome)
    if outcome.throw.points is not None:
        phrases.insert(0, words("term.pays.contest", points=outcome.throw.points))
    return words("list.separator").join(phrases)


def _amounts(family: str, outcome: Outcome) -> list[str]:
    """What changes hands, in the words of one family of messages."""
    amounts = {"wins": outcome.won, "loses": outcome.lost, "owner_loses": outcome.owner_lost}
    return [words(f"term.{family}.{key}", stake=stake) for key, stake in amounts.items() if stake]


def _ratio(fraction: Fraction) -> str:
    return f"{fraction.numerator}/{fraction.denominator}"


def _percent(chance: Fraction) -> str:
    """A chance that never rounds to impossible or to certain."""
    if chance.denominator == 1:
        return f"{100 * chance}%"
    shown = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(shown, shown)


_SCORE_EXAMPLES = """\b
Examples:
  shaizhong score zuilu 1 2 3 4 5
  shaizhong score chuhong 4566 --rules manual
  shaizhong score chuhong 4 2 2 6 --mark 9      against a contest throw of 9
"""


@click.command(epilog=_SCORE_EXAMPLES)
@click.argument("game")
@click.argument("dice", nargs=-1, required=True)
@rules_option
@mark_option
@json_option
def score_command(
    game: str, dice: tuple[str, ...], rules: str, mark: int | None, as_json: bool
) -> None:
    """Name and value a throw of real dice.

    GAME is zuilu (five dice) or chuhong (four).
    """
    table_rules = parse_rules(read_game_name(game), rules)
    if not isinstance(table_rules, BowlRules):
        raise BadRules("no_throws_to_score")
    throw = table_rules.score(" ".join(dice))
    outcome = table_rules.outcome(throw, checked_mark(table_rules, mark))
    if as_json:
        print_json(_fields(outcome))
        return
    screen = Screen()
    screen.dice(throw.dice)
    screen.line(throw_title(throw), style="bold")
    screen.line(_worth(outcome))


def _fields(outcome: Outcome) -> dict[str, object]:
    throw, name = outcome.throw, outcome.throw.name
    return {
        "kind": throw.kind,
        "name": name and name.traditional,
        "won": outcome.won,
        "lost": outcome.lost,
        "points": throw.points,
        "again": outcome.again,
        "owner_lost": outcome.owner_lost,
        "simplified": name and name.simplified,
        "pinyin": name and name.pinyin,
        "gloss": name and name.gloss,
        "tentative": name and name.tentative,
    }


def _worth(outcome: Outcome) -> str:
    worth = sentences(*_amounts("score", outcome))
    nothing = "term.score.nothing" if outcome.throw.points is None else "term.score.needs_mark"
    then = "term.throw_again" if outcome.again else "term.score.pass"
    return sentences(mark_bonus(outcome), worth or words(nothing), words(then))
