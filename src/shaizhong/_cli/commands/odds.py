"""``shaizhong odds`` and ``score``: exact chances, and what a throw of real dice is worth."""

from fractions import Fraction
from typing import NamedTuple

import click
from msgspec.structs import replace

from shaizhong._cli.games.bowl import mark_bonus, throw_name, throw_title
from shaizhong._cli.options import (
    json_option,
    language,
    mark_option,
    print_json,
    rules_option,
    sentences,
    words,
)
from shaizhong._cli.screen import Screen
from shaizhong.dice import Dice, read_dice
from shaizhong.errors import BadRules, Unreadable
from shaizhong.games import EXACT, Call, Calling, DaHuaRules, parse_rules
from shaizhong.games._internal import Name, Outcome, Throw, as_call
from shaizhong.notation import read_move, say
from shaizhong.notation._internal import read_game_name
from shaizhong.odds import call_chance, expected_throw, expected_turn, kind_chances, throw_chances
from shaizhong.odds._internal import BowlRules, checked_mark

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
    elif not isinstance(table_rules, BowlRules):
        raise BadRules("no_odds_for_game", game=f"game.{game}")
    else:
        _refuse_given(game, dice=dice, call=call, players=players)
        if as_json:
            print_json(_throw_fields(table_rules, mark, names))
        else:
            _show_throw_odds(game, table_rules, mark, names)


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
        print_json(
            {"probability": float(chance), "fraction": _ratio(chance)}
            | {"call": str(call), "held": held, "assumes": assumes}
            | (
                {"exact": float(exactly), "exact_fraction": _ratio(exactly)}
                if may_say_exact
                else {}
            )
        )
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


def _ordered_throws(rules: BowlRules) -> int:
    return int(6 ** len(next(iter(throw_chances(rules))).dice))


class _Named(NamedTuple):
    """The throws that share a name, which are all worth the same."""

    dice: list[Dice]
    ways: int
    outcome: Outcome


def _named(rules: BowlRules, mark: int | None) -> dict[Name, _Named]:
    chances, total = throw_chances(rules), _ordered_throws(rules)
    alike: dict[Name, list[Throw]] = {}
    for throw in chances:
        if throw.name:
            alike.setdefault(throw.name, []).append(throw)
    return {
        name: _Named(
            [throw.dice for throw in throws],
            int(total * sum(chances[throw] for throw in throws)),
            rules.outcome(throws[0], checked_mark(rules, mark)),
        )
        for name, throws in alike.items()
    }


def _pays(outcome: Outcome) -> str:
    amounts = {"wins": outcome.won, "loses": outcome.lost, "owner_loses": outcome.owner_lost}
    phrases = [words(f"term.pays.{key}", stake=stake) for key, stake in amounts.items() if stake]
    if outcome.throw.points is not None:
        phrases.insert(0, words("term.pays.contest", points=outcome.throw.points))
    return words("list.separator").join(phrases)


def _throw_fields(rules: BowlRules, mark: int | None, names: bool) -> dict[str, object]:
    total = _ordered_throws(rules)
    fields: dict[str, object] = {
        "kinds": {kind: int(chance * total) for kind, chance in kind_chances(rules).items()},
        "throws": total,
    }
    for span, mean in (
        ("throw", expected_throw(rules, mark)),
        ("turn", expected_turn(rules, mark)),
    ):
        fields[f"expected_{span}"] = {"won": _ratio(mean.won), "lost": _ratio(mean.lost)}
    if names:
        named = {name.traditional: row for name, row in _named(rules, mark).items()}
        fields["names"] = {name: row.ways for name, row in named.items()}
        fields["pays"] = {
            name: {"won": paid.won, "lost": paid.lost, "points": paid.throw.points}
            for name, (_, _, paid) in named.items()
        }
    return fields


def _show_throw_odds(game: str, rules: BowlRules, mark: int | None, names: bool) -> None:
    def headings(*columns: str) -> list[str]:
        return [words(f"term.heading.{column}", total=total) for column in columns]

    screen, total = Screen(), _ordered_throws(rules)
    means = {"throw": expected_throw(rules, mark), "turn": expected_turn(rules, mark)}
    screen.line(words("term.game_title", game=f"game.{game}", rules=rules), "\n", style="bold")
    kinds = [
        (words(f"kind.{kind}"), p * total, _percent(p)) for kind, p in kind_chances(rules).items()
    ]
    screen.table(kinds, headings("kind", "ways", "chance"), "<>>")
    screen.line()
    averages = [
        (words(f"term.odds.{span}"), f"{float(mean.won):.4f}", f"{float(mean.lost):.4f}")
        for span, mean in means.items()
    ]
    screen.table(averages, headings("average", "won", "lost"), "<>>")
    screen.line(words("term.odds.no_mark" if mark is None else "term.odds.mark", mark=mark))
    if names:
        rows = [
            (
                "".join(map(str, dice[0])) + "…" * (len(dice) > 1),
                ways,
                _pays(paid),
                throw_name(name),
            )
            for name, (dice, ways, paid) in _named(rules, mark).items()
        ]
        screen.line()
        screen.table(rows, headings("dice", "ways", "pays", "name"), "<><<")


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
    worth = sentences(
        words("term.score.wins", stake=outcome.won) if outcome.won else "",
        words("term.score.loses", stake=outcome.lost) if outcome.lost else "",
        words("term.score.owner_loses", stake=outcome.owner_lost) if outcome.owner_lost else "",
    )
    nothing = "term.score.nothing" if outcome.throw.points is None else "term.score.needs_mark"
    then = "term.throw_again" if outcome.again else "term.score.pass"
    return sentences(mark_bonus(outcome), worth or words(nothing), words(then))
