"""The explorer against the book, Bayes' rule and the coach."""

import csv
import json
from dataclasses import replace
from functools import cache

import pytest

from shaizhong.coach import advise, explore, read_position
from shaizhong.coach._internal import overview_of, rules_to_explore
from shaizhong.coach._overview import hands_by_kind, sort_of
from shaizhong.dice import all_hands
from shaizhong.games import Action, Call, DaHua, DaHuaRules
from shaizhong.solver import find_book, solve
from tests.support.refusal import refused
from tests.support.terminal import complaint, printed

#: Several tests look at the same positions of the usual book.
by_book = cache(explore)

LINES = [
    ("dahua", []),
    ("dahua", ["3x6", "4x6"]),
    ("dahua", ["3x6", "4x6", "5x6"]),
    ("club", ["1x1", "2x1"]),
]


def by_bayes(book, calls, seat):
    """Each hand's chance: its throws, times the book's chance of each of the seat's calls."""
    rules, weights = book.rules, {}
    for dice, throws in all_hands(rules.dice_per_seat(2)[seat], rules.sides).items():
        weights[dice] = 0 if rules.straight == "reshake" and rules.is_straight(dice) else throws
        for turn in range(seat, len(calls), 2):
            policy = book.policy(read_position(dice, calls[:turn], rules=rules))
            weights[dice] *= policy.get(calls[turn], 0)
    return {dice: weight / sum(weights.values()) for dice, weight in weights.items()}


def check_against(book, calls):
    position, seat = explore(calls, book=book), len(calls) % 2
    assert position.source == "book"
    reach = {hand.dice: hand.reach for hand in position.hands}
    assert reach == pytest.approx(by_bayes(book, position.calls, seat))
    theirs = {dice: p for dice, p in by_bayes(book, position.calls, 1 - seat).items() if p}
    assert position.other_cup == pytest.approx(theirs)
    for hand in filter(lambda hand: hand.reach, position.hands):
        view = read_position(hand.dice, calls, rules=book.rules)
        assert hand.moves == pytest.approx(book.policy(view))
    return position


@pytest.mark.parametrize(("rules", "calls"), LINES)
@pytest.mark.slow
def test_on_the_book_it_is_the_book_and_reach_follows_bayes_rule(rules, calls):
    assert not check_against(find_book(rules), calls).rough


@pytest.mark.slow
def test_so_it_is_in_every_common_line_of_an_own_book_pi_included(small_book):
    lines = [((), 1.0)]
    for calls, chance in lines:
        for move, share in check_against(small_book, calls).moves.items():
            if move not in (Action.OPEN, Action.GIVE_UP) and chance * share > 0.005:
                lines.append(((*calls, move), chance * share))
    assert len(lines) > 5
    assert any(Action.PI in calls for calls, _ in lines) == (small_book.rules.max_stake > 1)


@pytest.mark.slow
def test_the_hands_that_make_a_call_are_what_the_other_player_then_faces():
    assert by_book("3x6").callers(Call(4, 6)) == pytest.approx(by_book("3x6, 4x6").other_cup)
    assert by_book().callers(Call(9, 6)) == {}


@pytest.mark.slow
def test_a_hand_has_the_coachs_figures_even_if_the_book_never_brings_it_here():
    position = by_book("3x6, 4x6")
    stranger = next(hand for hand in position.hands if not hand.reach)
    for hand in (position.hand("65331"), stranger):
        for choice in advise(read_position(hand.dice, "3x6, 4x6")).moves:
            assert hand.win[choice.move] == pytest.approx(choice.win)
            assert hand.moves.get(choice.move, 0) == pytest.approx(choice.probability)


@pytest.mark.parametrize(
    ("rules", "calls", "hands"),
    [
        ("dahua", "3x2, 7x2", 252),
        ("dice=3,2 opening=any", "2x3", 21),
        ("dice=2 opening=any max-stake=4", "2x3, pi", 21),
        ("dudo dice-left=2,2 sides=4", "", 10),
    ],
)
@pytest.mark.slow
def test_off_the_book_it_solves_afresh(rules, calls, hands):
    position = explore(calls, rules=rules)
    assert (position.source, len(position.hands)) == ("solve", hands)
    assert sum(hand.reach for hand in position.hands) == pytest.approx(1)
    for hand in position.hands:
        legal = read_position(hand.dice, calls, rules=rules).legal_moves
        assert set(hand.moves) <= set(legal) == set(hand.win)
        assert sum(hand.moves.values()) == pytest.approx(1)
    given_up = sum(
        hand.reach * chance * (max(hand.value.values()) - hand.value[move])
        for hand in position.hands
        for move, chance in hand.moves.items()
    )
    assert given_up < 0.02


@pytest.mark.slow
def test_a_rough_answer_says_so(tmp_path, monkeypatch):
    solve("dice=2 opening=any", seconds=0, out=tmp_path / "hasty.book")
    arguments = ("explore", "--book", tmp_path / "hasty.book")
    assert json.loads(printed(*arguments, "--json"))["rough"]
    assert "It is very rough" in (shown := printed(*arguments, "--dice", "12"))
    assert "Wins" not in shown
    assert "rough" not in printed("explore", "--rules", "dudo", "--calls", "2x3")
    arguments = ("explore", "--rules", "dice=2 opening=any", "--calls", "2x3", "--dice", "13")
    with monkeypatch.context() as patch:
        patch.setattr("shaizhong.coach._figures.SETTLED", 0)
        assert "It is rough" in (shown := printed(*arguments))
    assert "Wins" in shown
    assert "rough" not in printed("explore") + printed("explore", "--rules", "dudo")


@pytest.mark.parametrize(("rules", "calls"), LINES)
@pytest.mark.slow
def test_the_kinds_share_out_the_hands_and_are_few(rules, calls, monkeypatch):
    monkeypatch.setattr("shaizhong.coach._overview._RARE", 0)
    position = by_book(", ".join(calls), rules=rules)
    kinds = hands_by_kind(position)
    assert 3 <= len(kinds) <= 10
    grouped = sorted(hand.dice for hands in kinds.values() for hand in hands)
    assert grouped == [hand.dice for hand in position.hands if hand.reach]
    shown = overview_of(position).kinds
    for move, share in position.moves.items():
        parts = [k.reach * each.share for k in shown for each in k.moves if each.of == str(move)]
        assert sum(parts) == pytest.approx(share, abs=1e-12)


@pytest.mark.parametrize(
    ("calls", "dice", "traits"),
    [
        ("", "23555", ("hands.ones.0", "hands.run.3")),
        ("", "11124", ("hands.ones.2", "hands.run.1")),
        ("3x6", "13356", ("hands.held.2", "hands.elsewhere")),
        ("3x6 zhai", "13356", ("hands.held.1",)),
        ("3x6", "11166", ("hands.held.4",)),
    ],
)
@pytest.mark.slow
def test_a_hand_is_of_the_kind_that_describes_it(calls, dice, traits):
    position = by_book(calls)
    assert position.hand(dice) in hands_by_kind(position)[traits]


def test_first_hands_are_grouped_as_the_rules_count_them():
    def kinds(rules):
        return hands_by_kind(replace(by_book(), rules=DaHuaRules.parse(rules)))

    [(traits, straights), *_] = kinds("shenzhen").items()
    assert (traits, len(straights)) == (("hands.blank",), 6)
    assert list(kinds("plain")) == [(f"hands.run.{n}",) for n in (1, 2, 3)]


@pytest.mark.slow
def test_moves_are_sorted_by_what_stands_behind_them():
    wild, zhai, dice = by_book("3x6"), by_book("3x6 zhai"), (2, 3, 5, 5, 5)
    moves = [Call(4, 5), Call(4, 2), Call(4, 5, True), Call(4, 4, True), Action.OPEN]
    sorts = [sort_of(wild, dice, move) for move in moves]
    assert sorts == ["honest", "bluff", "zhai", "zhai_bluff", "open"]
    assert sort_of(zhai, dice, Call(4, 5, True)) == "honest"
    cup = {dice: 0.25, (5, 5, 5, 5, 5): 0.75}
    bonus = replace(wild, rules=DaHuaRules.parse("shenzhen"), calls=(Call(3, 5),), other_cup=cup)
    assert overview_of(bonus).other_cup.holdings == [0, 0, 0, 0.25, 0, 0.75]


@pytest.mark.parametrize("rules", ["dice=2,1 opening=any", "dudo dice-left=2,1"])
@pytest.mark.slow
def test_a_tables_position_is_found_again_when_the_second_seat_called_first(rules):
    game = DaHua.deal(["35", "4"], rules, starter=1).apply(1, Call(1, 4))
    view = game.view(0)
    hand = explore("1x4", rules=rules_to_explore(view)).hand("35")
    for choice in advise(view).moves:
        assert hand.win[choice.move] == pytest.approx(choice.win, abs=0.02)


FULL_TABLES = [
    ("dahua", 5, "7x3, 8x5", "15242"),
    ("club", 8, "", "23456"),
    ("guangdong", 3, "5x3, 5x4 zhai, pi", "33446"),
    ("reverse=yes open-many=yes", 4, "5x2, 7x3 reverse", "11256"),
    ("dudo dice-left=2,4,3", 3, "2x3", "1335"),
    ("lose=die max-stake=2 dice=2", 2, "2x3", "36"),
]


@pytest.mark.parametrize(("rules", "players", "calls", "dice"), FULL_TABLES)
@pytest.mark.slow
def test_an_estimate_gives_each_hand_the_coachs_advice(rules, players, calls, dice):
    position = explore(calls, players=players, rules=rules)
    assert (position.source, position.exploitability) == ("estimate", None)
    assert sum(hand.reach for hand in position.hands) == pytest.approx(1)
    for hand in (position.hand(dice), *position.hands[::40]):
        choices = advise(read_position(hand.dice, calls, players=players, rules=rules)).moves
        for choice in choices:
            assert hand.win[choice.move] == pytest.approx(choice.win, abs=1e-5)
            assert hand.moves.get(choice.move, 0) == pytest.approx(choice.probability, abs=1e-4)


def test_at_a_full_table_a_cup_is_a_fair_shake_until_its_owner_calls():
    def mean_held(chances, face):
        return sum(p * (dice.count(face) + dice.count(1)) for dice, p in chances.items())

    silent, spoken = (explore(calls, players=3, rules="dice=2") for calls in ("4x3", "4x3 4x5 4x6"))
    assert {hand.dice: hand.reach for hand in silent.hands} == pytest.approx(
        {dice: throws / 36 for dice, throws in all_hands(2, 6).items()}
    )
    own = {hand.dice: hand.reach for hand in spoken.hands}
    assert (silent.seat, spoken.seat) == (1, 0)
    assert own == pytest.approx(silent.other_cup, abs=1e-6)
    assert mean_held(own, 3) > 2 / 3 + 0.1
    assert mean_held(spoken.other_cup, 6) > mean_held(spoken.other_cup, 3)


def test_a_full_tables_position_is_found_again_unless_somebody_spoke_out_of_turn():
    game = DaHua.deal(["35", "4", "126"], "dudo dice-left=2,1,3 max-stake=2", starter=2)
    game = game.apply(2, Call(1, 4))
    assert rules_to_explore(game.view(0)).dice_left == (3, 2, 1)
    assert rules_to_explore(game.view(1)) is None
    assert rules_to_explore(game.apply(0, Action.PI).view(2)) is not None
    assert rules_to_explore(game.apply(1, Action.PI).view(2)) is None


def test_a_full_table_has_the_same_fields_as_two_players():
    two = json.loads(printed("explore", "--json"))
    three = json.loads(printed("explore", "--players", 3, "--rules", "dice=2", "--json"))
    assert (three.keys(), three["hands"][0].keys()) == (two.keys(), two["hands"][0].keys())
    assert (three["players"], three["exploitability"], len(three["hands"])) == (3, None, 21)
    assert two["exploitability"] > 0
    shown = printed("explore", "--rules", "dice=2,2,1 opening=any", "--dice", "13")
    assert "An estimate" in shown
    assert "Not losing" in shown


@pytest.mark.slow
def test_a_solve_that_does_not_settle_gives_way_to_an_estimate_as_in_advice(monkeypatch):
    monkeypatch.setattr("shaizhong.coach._figures.UNSETTLED", -1)
    rules = "dice=2 opening=any"
    assert explore("2x3", rules=rules).source == "estimate"
    assert advise(read_position("13", "2x3", rules=rules)).source == "estimate"


@pytest.mark.slow
def test_json_and_csv_hold_the_same_figures():
    arguments = ("explore", "--calls", "三个六 四个六")
    answer = json.loads(printed(*arguments, "--json"))
    assert (answer["source"], answer["calls"]) == ("book", ["3x6", "4x6"])
    assert sum(hand["reach"] for hand in answer["hands"]) == pytest.approx(1)
    rows = list(csv.DictReader(printed(*arguments, "--csv").splitlines()))
    assert [(r["dice"], float(r["reach"]), r["move"], float(r["probability"])) for r in rows] == [
        (hand["dice"], hand["reach"], move["move"], move["probability"])
        for hand in answer["hands"]
        for move in hand["moves"]
    ]


def test_the_table_is_in_the_readers_language():
    assert "有四个或更多" in printed("explore", "--calls", "3x6", "--lang", "zh-Hans")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--rules", "dice=5,5,5", "--players", "4"), "3 seats"),
        (("--players", "1"), "2 to 12"),
        (("--calls", "A: 3x6, B: 4x6, C: 5x6"), "name 3 players, but the table has 2"),
        (("--calls", "3x6, open"), "the round is over"),
        (("--calls", "4x6, 3x6"), "does not beat"),
        (("--calls", "banana"), "banana"),
        (("--dice", "133"), "5 dice"),
        (("--csv", "--json"), "one of --csv and --json"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    assert cause in complaint("explore", *arguments)


def test_a_book_for_other_rules_is_refused():
    with refused("book_for_other_rules"):
        explore(rules="club", book=find_book("dahua"))
