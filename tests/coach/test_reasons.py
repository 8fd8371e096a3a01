"""Whatever the coach says must be true of its figures, under any rules and in every language."""

import re
from collections import Counter
from functools import reduce
from random import Random

import numpy as np
import pytest

from shaizhong import Action, Call, DaHua
from shaizhong._messages import LANGUAGES, part
from shaizhong.coach import advise, read_position
from shaizhong.coach._reasons import percent
from shaizhong.dice import read_dice
from shaizhong.games import EXACT, OpenMany, Reversal
from shaizhong.games._internal import as_call
from shaizhong.odds import call_chance
from shaizhong.odds._internal import is_bluff
from tests.coach.house_rule_reasons import HOUSE_RULE_CODES, is_true_of_house_rule, stakes_after
from tests.mixes import random_play, random_round_rules

#: Said of the players, not of a move. See test_seating.py, test_opponents.py and test_side_work.py.
OF_THE_TABLE = (
    *("not_your_seat", "seat_named_twice", "name_in_two_seats", "not_usual_order"),
    *("not_in_record", "nobody_named", "too_few_moves", "left_book"),
    *("against_strangers", "against_style", "against_seen", "against_bots"),
)
#: Said of the figures. See solver/test_hints.py and systems/test_without_numba.py.
OF_THE_SOURCE = ("rough", "no_numba", "this_round")
AT_A_TABLE = [
    ("23346", "4x5 5x5", 3),
    ("13356", "12x2", 3),
    ("22456", "6x3 7x3 8x3", 4),
    ("13356", "9x3 10x3 10x5 11x5", 8),
]
UNDER_HOUSE_RULES = [
    ("13356", "4x3 6x3 reverse", "reverse=yes", Reversal(8, 3)),
    ("13356", "5x3 6x5", "open-many=yes", OpenMany(2)),
    ("13356", "5x3", "dudo", EXACT),
    ("333", "2x3", "dudo dice-left=5,3,1", EXACT),
    ("4", "", "dudo dice-left=1,3,5 palifico-round=yes", Call(1, 4)),
]


def quick_advice(view, also=()):
    return advise(view, also=also, solve=False)


@pytest.fixture(scope="module")
def advices():
    """In and out of turn, at tables of every size, with a random move judged too."""
    rng, found = Random(5), []
    while len(found) < 400:
        rules, players = random_round_rules(rng)
        views = [
            game.view(rng.choice(game.actors))
            for *_, game in random_play(DaHua.start(players, rules), rng)
            if game.actors and not game.view(None).shaking
        ]
        for view in rng.sample(views, min(len(views), 3)):
            also = [rng.choice(view.legal_moves)]
            found.append(quick_advice(view, also))
    # An estimate never counts on anybody giving up. A solved game does.
    with_pi = "opening=any dice=1 max-stake=4"
    solved = [
        read_position(die, call, rules=with_pi) for die in "123456" for call in ("1x4", "2x4")
    ]
    first_calls = [advise(read_position(dice)) for dice in ("23456", "22234", "24666")]
    found += [advise(read_position(dice, calls, players=n)) for dice, calls, n in AT_A_TABLE]
    found += [
        advise(read_position(dice, calls, players=3, rules=rules), also=[move], against="reader")
        for dice, calls, rules, move in UNDER_HOUSE_RULES
    ]
    return found + first_calls + [advise(view, also=[Action.PI]) for view in solved]


def is_true_of_move(reason, choice, view):
    call = as_call(choice.move) if isinstance(choice.move, Call) else view.calling.last
    held, fields = view.rules.count(view.dice, call), reason.fields
    alone = float(call_chance(call, view.dice, view.players, view.rules))
    stated = {"call": str(call), "held": held, "needed": call.quantity - held}
    is_own, near = view.seat == view.calling.caller, pytest.approx
    stated |= {"chance": near(choice.true, abs=3e-6), "alone": near(alone, abs=3e-6)}
    stated["count"] = view.players - 1
    stated |= stakes_after(view, choice.move)
    if reason.code in HOUSE_RULE_CODES:
        return is_true_of_house_rule(reason, choice, view, stated)
    by_face = {
        face: view.rules.count(view.dice, Call(1, face, call.zhai))
        for face in range(1, view.rules.sides + 1)
    }
    best = max(by_face, key=by_face.get)
    own = [call, *(move for seat, move in view.history if seat == view.seat)]
    named = {move.face for move in own if isinstance(move, Call)}
    stated |= {"face": best, "most": by_face[best], "opened": near(0.5, abs=0.5)}
    if reason.code == "imitates":  # test_costs.py checks these against the book
        stated |= {"hand": fields["hand"], "share": near(0.625, abs=0.375)}
        stated["least"] = view.rules.count(read_dice(fields["hand"]), call)
        assert stated["least"] > held
    claims = {
        "certain": held >= call.quantity and choice.true == 1,
        "impossible": alone == choice.true == 0 < held,
        "impossible_none": alone == choice.true == held == 0,
        "needs": 0 < held < call.quantity,
        "needs_all": held == 0,
        "likelier": choice.true > alone,
        "less_likely": choice.true < alone,
        "risk_is_later": 1 - choice.true < (1 - choice.win) / 2,
        "bluff": held < call.quantity
        and held < len(view.dice) / view.rules.sides * 4 / 3 + 1e-9
        and choice.true < 0.9,
        "imitates": is_bluff(view.rules, view.dice, call) and choice.probability > 0,
        "hides": best not in named and sorted(by_face.values())[-2] < by_face[best],
        # Only a call that is true or goes unopened can escape.
        "opened": choice.win <= choice.true + 1 - fields.get("opened", 0) + 0.01,
        "open": not is_own and choice.win == near(1 - choice.true, abs=1e-5),
        "open_own": is_own and choice.win == near(choice.true, abs=1e-5),
        "pi": not is_own,
        "pi_own": is_own,
        "may_give_up": choice.win > (choice.true if is_own else 1 - choice.true),
        "straight_is_zero": view.rules.straight == "zero" and len(set(view.dice)) == 5 and not held,
        "give_up": choice.move is Action.GIVE_UP and choice.win == 0 and view.rules.lose != "die",
        "wait": choice.move is None and view.calling.turn != view.seat,
    }
    return claims[reason.code] and all(stated[name] == value for name, value in fields.items())


def is_true_of_cup(cup, view):
    faces = [
        move.face for seat, move in view.history if seat == cup.seat and isinstance(move, Call)
    ]
    if cup.reason.code == "no_calls":
        return not faces
    face, likely = cup.reason.fields["face"], cup.reason.fields.get("likely", 0)
    chances = cup.at_least[face]
    times = {0: None, 1: "times.once", 2: "times.twice"}.get(faces.count(face), "times.more")
    usual = len(chances) / view.rules.sides * (1 + (cup.wild and face != 1))
    claims = {
        "called": chances[likely - 1] >= 0.6 and (face == 1 or not cup.wild),
        "called_wild": chances[likely - 1] >= 0.6 and face != 1 and cup.wild,
        "called_but_none": chances[0] <= 0.4,
        "called_only": sum(chances) < usual + 0.25,
        "called_maybe": sum(chances) > usual and chances[0] < 0.6,
    }
    return claims[cup.reason.code] and cup.reason.fields["times"] == times


def reasons_in(advice):
    yield from (reason for choice in advice.moves for reason in choice.reasons)
    yield from (cup.reason for cup in advice.cups)


@pytest.mark.slow
def test_every_reason_is_true_and_every_kind_comes_up(advices):
    for advice in advices:
        for choice in advice.moves:
            assert choice.reasons
            for reason in choice.reasons:
                assert is_true_of_move(reason, choice, advice.view), (reason, choice, advice.view)
        for cup in advice.cups:
            assert is_true_of_cup(cup, advice.view), (cup, advice.view)
    seen = {f"why.{reason.code}" for advice in advices for reason in reasons_in(advice)}
    kinds = {key.removesuffix(".one") for key in part("coach") if re.match(r"why\.(?!do\.)", key)}
    assert seen == kinds - {f"why.{code}" for code in (*OF_THE_TABLE, *OF_THE_SOURCE)}


def _next_off_ones(view, move):
    others = (call for call in view.calling.apply(view.seat, move).legal_calls if call.face != 1)
    return min((call.quantity for call in others), default=2 * move.quantity + 1)


def is_true_headline(advice):
    """By the referee, the exact odds and the figures that the same advice lists."""
    view, best, said = advice.view, advice.moves[0], advice.headline.fields
    rules, move, last, probably = view.rules, best.move, view.calling.last, 0.55
    call = as_call(move) if isinstance(move, Call) else last
    held, alone = rules.count(view.dice, call), call_chance(call, view.dice, view.players, rules)
    assert (said["call"], said["held"]) == (str(move if isinstance(move, Call) else last), held)
    wild_ones = held > view.dice.count(call.face) and 1 in view.dice
    assert said["where"] == "held.plain" or wild_ones or rules.is_straight(view.dice)
    assert said["needed"] == max(call.quantity - held, 0)
    assert said["count"] + len(view.dice) == sum(rules.dice_per_seat(view.players))
    is_likely, is_own = best.true >= probably, view.seat == view.calling.caller
    is_favourite = is_likely if is_own else 1 - best.true >= probably
    if not isinstance(move, Call):
        opens = move is Action.OPEN
        return {
            "open_impossible": opens and alone == 0,
            "open_short": opens and is_favourite and 0 < said.get("usual", 0) < said["needed"],
            "open_none": opens and is_favourite and said.get("usual") == 0,
            "open_least_bad": opens and alone > 0 and best.cost < 0.03,
            "open_now": opens and not any(isinstance(m, Call) for m in view.legal_moves),
            "open_own": opens and is_own and is_likely,
            "play_on": opens and Action.GIVE_UP in view.legal_moves and not is_favourite,
            "give_up": move is Action.GIVE_UP and (best.true if is_own else 1 - best.true) < 0.5,
            "pi": move is Action.PI and not is_own and is_favourite,
            "pi_own": move is Action.PI and is_own and is_favourite,
            "pi_gamble": move is Action.PI and not is_favourite,
            "exact": move is EXACT and held <= call.quantity,
            "open_many": isinstance(move, OpenMany) and best.win >= probably,
            "open_many_gamble": isinstance(move, OpenMany) and best.win < probably,
            "wait_true": move is None and is_likely,
            "wait": move is None and best.true < 1,
        }[advice.headline.code.removeprefix("do.")]
    others = (Call(1, face, call.zhai) for face in range(1, rules.sides + 1) if face != call.face)
    is_best = all(rules.count(view.dice, other) < held for other in others)
    is_short = is_bluff(rules, view.dice, call)
    named = {m.face for seat, m in view.history if seat != view.seat and isinstance(m, Call)}
    is_backed = call.face in named and best.true > alone
    is_jump = Call(call.quantity - 1, call.face, call.zhai) in view.legal_moves
    last_holds = any(c.true >= probably for c in advice.moves if c.move in (Action.OPEN, Action.PI))
    opened = next((r.fields["opened"] for r in best.reasons if r.code == "opened"), 1)
    return {
        "reverse": isinstance(move, Reversal),
        "certain": alone == 1,
        "backed": is_likely and is_backed and held > 0,
        "backed_weak": is_likely and is_backed and is_short,
        "zhai": call.zhai and held > 0 and not (last and last.zhai),
        "ones": is_likely and call.face == 1 and _next_off_ones(view, move) == said.get("next"),
        "jump": is_likely and is_jump and held > 0 and view.players > 2,
        "jump_weak": is_likely and is_jump and is_short and view.players > 2,
        "jump_pass_on": not is_likely and is_jump and view.players > 2 and opened < 0.5,
        "jump_duel": is_likely and is_jump and view.players == 2,
        "safe_bluff": is_likely and is_short,
        "best_face": is_likely and is_best,
        "enough": is_likely and held > 0,
        "believe": last_holds,
        "believe_backed": last_holds and is_backed,
        "believe_best": last_holds and is_best,
        "believe_bluff": last_holds and is_short and opened < 0.5,
        "bluff": is_short and opened < 0.5,
        "pass_on": best.true < 1 and opened < 0.5,
        "least_bad": opened > 0.4 and best.cost < 0.03,
    }[advice.headline.code.removeprefix("do.")]


@pytest.mark.slow
def test_a_headline_is_one_true_sentence_with_no_percentage(advices):
    for advice in advices:
        assert is_true_headline(advice), (advice.headline, advice.moves[0], advice.view)
        for language in LANGUAGES:
            assert re.fullmatch(r"[^.。%{]+[.。]", advice.headline.message(language))
    assert len({advice.headline.code for advice in advices}) >= 20


def test_what_a_headline_says_the_others_hold_is_what_their_cups_show():
    advice = advise(read_position("22346", "6x5 12x5", players=5))
    totals = reduce(np.convolve, (-np.diff([1, *cup.at_least[5], 0]) for cup in advice.cups))
    usual = advice.headline.fields["usual"]
    assert str(advice.headline).startswith("Open: 12x5 needs 12 from the other 20 dice")
    assert totals[:usual].sum() < 0.55 <= totals[: usual + 1].sum()


@pytest.mark.slow
def test_every_language_says_the_same_figures(advices):
    def figures(reason, language):
        return Counter(re.findall(r"[<>]?\d+%?", reason.message(language)))

    for advice in advices[:150]:
        for reason in reasons_in(advice):
            english, *others = (figures(reason, language) for language in LANGUAGES)
            assert others == [english, english], reason
            chances = [percent(value) for value in reason.fields.values() if type(value) is float]
            assert all(chance in english for chance in chances)


@pytest.mark.slow
def test_the_figures_are_in_order(advices):
    for advice in advices:
        view, moves = advice.view, advice.moves
        assert {choice.move for choice in moves} <= {*view.legal_moves, None}
        assert sum(choice.probability for choice in moves) == pytest.approx(1)
        assert list(moves) == sorted(moves, key=lambda choice: -choice.probability)
        assert min(choice.cost for choice in moves) == 0
        assert all(0 <= choice.win <= 1 and 0 <= choice.true <= 1 for choice in moves)
        assert {cup.seat for cup in advice.cups} == set(range(view.players)) - {view.seat}
        for chances in (chances for cup in advice.cups for chances in cup.at_least.values()):
            assert [1, *chances, 0] == sorted([1, *chances, 0], reverse=True)


@pytest.mark.parametrize(("dice", "bluffs"), [("15556", False), ("23346", True), ("23456", True)])
def test_a_bluff_is_a_call_made_with_little_however_unlikely_it_is(dice, bluffs):
    advice = advise(read_position(dice, "9x4", players=3), also=[Call(11, 5)])
    choice = advice.choice(Call(11, 5))
    assert choice.true < 0.2
    assert ("bluff" in [reason.code for reason in choice.reasons]) == bluffs


def test_calling_a_face_twice_is_read_as_holding_it():
    advice = advise(read_position("13356", "4x2 4x3 4x5 5x2 5x3 5x5", players=3), solve=False)
    assert re.fullmatch(
        r"Bo called 5s twice, so that cup probably holds at least [23], counting 1s\.",
        advice.cups[0].reason.message(name="Bo"),
    )


@pytest.mark.parametrize(
    ("chance", "shown"),
    [(0.0, "0%"), (-1e-12, "0%"), (0.001, "<1%"), (0.504, "50%"), (0.999, ">99%"), (1.0, "100%")],
)
def test_a_chance_never_rounds_to_a_certainty(chance, shown):
    assert percent(chance) == shown


@pytest.mark.parametrize(
    ("dice", "calls", "rules", "players", "chance"),
    [
        ("13356", "50x2", "", 12, "<1%"),
        ("111111", "7x2", "opening=any dice=6", 12, ">99%"),
        ("1", "2x2", "opening=any dice=1 sides=2", 2, "100%"),
    ],
)
def test_only_the_dice_make_a_call_certain_or_impossible(dice, calls, rules, players, chance):
    advice = advise(read_position(dice, calls, players=players, rules=rules), against="master")
    assert f": {chance} likely." in str(advice.choice(Action.OPEN).reasons[1])
