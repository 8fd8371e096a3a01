"""Reversing, opening several, losing dice, exact calls and palifico, by worked example."""

import pytest

from shaizhong.errors import BadRules, IllegalMove, OutOfTurn
from shaizhong.games import (
    Action,
    Call,
    Calling,
    DaHua,
    DaHuaRules,
    Duel,
    Match,
    OpenMany,
    Result,
    Reversal,
    Score,
    move_from_id,
)
from shaizhong.games._internal import written_move

CUPS = ["13356", "22346", "34556"]


def played(game, *moves):
    """Each move is by the seat on turn, or else is a seat and a move."""
    for move in moves:
        seat, move = (game.turn, move) if isinstance(move, str) else move
        game = game.apply(seat, written_move(move))
    return game


def after(match, cups, *moves):
    game = match.next_round()
    for seat, cup in enumerate(cups):
        game = game.apply(seat, Action.ROLL, cup)
    return match.after(played(game, *moves))


def refusal(game, *moves):
    with pytest.raises((IllegalMove, OutOfTurn)) as raised:
        played(game, *moves)
    assert str(raised.value)
    return raised.value.code


@pytest.mark.parametrize(
    ("rules", "lowest"),
    [
        ("opening=players", ["4x2", "4x2 zhai"]),
        ("opening=players+2", ["6x2", "6x2 zhai"]),
        ("opening=steps", ["4x1 zhai", "6x2"]),
        ("opening=players+2 lose=die dice-left=2,2,2,1", ["3x2", "3x2 zhai"]),
    ],
)
def test_opening_minimums(rules, lowest):
    assert list(map(str, Calling.start(4, rules).lowest_calls)) == lowest


@pytest.mark.parametrize(
    ("last", "refused", "lowest"),
    [
        ("7x3", "3x1", ["7x4", "4x1"]),
        ("4x1", "8x6", ["9x2", "5x1"]),
        ("15x3", "7x1", ["15x4", "8x1"]),
    ],
)
def test_a_refusal_under_dudo_names_the_lowest_call_of_ones_too(last, refused, lowest):
    with pytest.raises(IllegalMove) as raised:
        played(DaHua.deal(CUPS, "dudo"), "1x2", last, refused)
    assert raised.value.fields["lowest"] == lowest


def test_ones_at_half_rank_between_double_and_one_more():
    game = DaHua.deal(CUPS, "dudo")
    assert refusal(game, "2x1") == "no_start_on_ones"
    assert refusal(game, "7x3", "3x1") == refusal(game, "7x3", "4x1", "8x6") == "call_too_low"
    assert played(game, "8x6", "4x1", "9x2").calling.last == Call(9, 2)


def test_a_reversal_turns_play_round_and_raises_what_the_loser_pays():
    game = played(DaHua.deal(CUPS, "reverse=yes max-stake=4"), "4x3", "6x3 reverse")
    assert (game.turn, game.calling.direction, game.actors) == (0, -1, (0, 2))
    assert game.history[-1] == (1, Reversal(6, 3))
    assert played(game, "open").result == Result(1, 0, 2, 5, "open")
    assert played(game, "pi", "open").result.stake == 3
    assert played(game, "pi", "give up").result.stake == 2
    assert played(game, "7x3").turn == 2
    assert played(game, "8x2 reverse").turn == 1
    assert played(game, "open").next_round().calling.direction == 1


def test_each_call_of_several_is_a_duel_of_its_own():
    game = DaHua.deal(["22346", "15523", "55346"], "open-many=yes", starter=1)
    game = played(game, "4x5", "6x5", "open 2")
    assert game.result.duels == (Duel(2, 0, 1, 5), Duel(0, 1, 1, 5))
    assert game.scores == (Score(1, 1), Score(1, 0), Score(0, 1))
    assert game.next_round().turn == 2


def test_duels_are_paid_last_call_first_and_only_in_dice_that_are_held():
    game = DaHua.deal(["2", "55566", "55566"], "lose=die open-many=yes dice-left=1,5,5", starter=1)
    duels = played(game, "4x5", "4x6", "open 2").result.duels
    assert duels == (Duel(0, 2, 1, 4), Duel(0, 1, 0, 6))


@pytest.mark.parametrize(
    ("rules", "moves", "code"),
    [
        ("", ["4x3", "6x3 reverse"], "move_needs_option"),
        ("reverse=yes", ["6x3 reverse"], "nothing_to_reverse"),
        ("reverse=yes", ["4x3", "5x3 reverse"], "reverse_too_low"),
        ("open-many=yes", ["4x3", "open 2"], "cannot_open_so_many"),
        ("open-many=yes", ["4x3", "5x3", (0, "open 2")], "cannot_open_so_many"),
        ("open-many=yes max-stake=2", ["4x3", "5x3", "pi", "open 2"], "not_after_pi"),
        ("dudo max-stake=2", ["4x3", "pi", (2, "exact")], "not_after_pi"),
        ("dudo", ["4x3", (0, "exact")], "own_call"),
        ("dudo", ["4x3", (2, "open")], "out_of_turn"),
        ("dudo palifico-round=yes", ["1x1", "2x3"], "palifico_keeps_face"),
        ("dudo palifico-round=yes", ["1x1", "exact"], "no_exact_in_palifico"),
    ],
)
def test_refusals_say_why(rules, moves, code):
    assert refusal(DaHua.deal(CUPS, rules), *moves) == code


def test_two_players_can_neither_reverse_nor_say_exact():
    game = DaHua.deal(CUPS[:2], "dudo reverse=yes")
    assert refusal(game, "2x3", "4x3 reverse") == refusal(game, "2x3", "exact") == "needs_three"


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("ones=half", "“ones=half” needs “wild=always”"),
        ("exact=yes", "“exact=yes” needs “lose=die”"),
        ("dudo lose=stake exact=no", "“palifico=yes” needs “lose=die”"),
        ("dudo ones=high", "“palifico=yes” needs “ones=half”"),
        ("dudo open-many=yes", "“palifico=yes” needs “open-many=no”"),
        ("dice-left=3,2", "“dice-left” needs “lose=die”"),
        ("dudo dice-left=6,2", "than they began with"),
        ("dudo dice-left=0,2", "for each player who is still in"),
        ("opening=players+2 dice=1", "opening=any"),
    ],
)
def test_impossible_mixes_are_refused_with_the_reason(rules, reason):
    with pytest.raises(BadRules, match=reason.replace("+", ".")):
        DaHuaRules.parse(rules)


def test_perudo_is_dudo():
    assert str(DaHuaRules.parse("Perudo")) == "dudo"


@pytest.mark.parametrize(("starter", "seat"), [("loser", 1), ("winner", 2), ("next", 1)])
def test_who_starts(starter, seat):
    game = played(DaHua.deal(CUPS, f"starter={starter}"), "4x3", "9x3", "open")
    assert game.next_round().turn == seat


def test_a_die_is_lost_and_taken_back_by_an_exact_call():
    match = after(Match.start(3), ["12356", "11446", "23556"], "7x3", "4x1", "9x5", "open")
    assert (match.dice, match.starter) == ((5, 5, 4), 2)
    cups = ["12346", "22356", "1345"]
    assert after(match, cups, "3x2", "5x2", (2, "exact")).dice == (5, 5, 5)
    assert after(match, cups, "3x2", "5x2", (1, "exact")).dice == (5, 5, 4)
    wrong = after(match, cups, "3x2", "4x2", (1, "exact"))
    assert (wrong.dice, wrong.starter) == ((5, 4, 4), 1)


def test_falling_to_one_die_brings_one_palifico_round():
    match = Match.start(3, "dudo starter=winner dice-left=2,5,5")
    match = after(match, ["23", *CUPS[1:]], "9x6", "open")
    assert (match.palifico, match.starter) == (True, 0)
    game = DaHua.deal(["1", "12346", "34556"], match.next_round().rules)
    assert played(game, "1x3", "3x3", "open").result.count == 2
    back = Match(match.rules, (2, 5, 5), had_one_die=match.had_one_die)
    assert not after(back, ["23", *CUPS[1:]], "9x6", "open").palifico


def test_those_who_are_out_are_passed_over_until_the_next_match():
    match = after(Match.start(3, "dudo dice-left=1,1,2"), ["2", "3", "45"], "4x6", "open")
    assert (match.seats, match.starter, match.next_round().players) == ((1, 2), 1, 2)
    match = after(match, ["3", "45"], "3x6", "open")
    assert match.winner == 2
    assert match.next_match() == Match.start(3, starter=1)


def test_only_cups_of_five_have_a_bonus():
    calling = Calling.start(3, "lose=die five-bonus=yes dice-left=5,4,5")
    assert max(call.quantity for call in calling.legal_calls) == 18


def test_a_round_called_aloud_takes_its_reversals_and_every_call_opened():
    game = DaHua.deal(["22346", "15523", "55346"], "open-many=yes reverse=yes")
    game = game.heard(1, Call(4, 5))
    with pytest.raises(IllegalMove, match="different player"):
        game.heard(1, Call(6, 5))
    game = game.heard(2, Call(6, 5), reversals=2).apply(0, OpenMany(2))
    assert game.result.duels == (Duel(2, 0, 3, 5), Duel(0, 1, 3, 5))


@pytest.mark.parametrize(
    ("written", "number"),
    [("exact", 1_000_006), ("open 2", 1_900_002), ("6x3 zhai reverse", 2_000_070)],
)
def test_the_new_moves_keep_their_ids(written, number):
    assert (written_move(written).id, str(move_from_id(number))) == (number, written)


def test_calls_entered_out_of_order_are_refused_with_no_word_of_higher_ones():
    game = DaHua.deal(CUPS, "open-many=yes").heard(1, Call(8, 3))
    with pytest.raises(IllegalMove) as raised:
        game.heard(2, Call(7, 3))
    assert str(raised.value) == "7x3 does not beat 8x3."


def test_a_short_cup_is_told_why_it_is_no_straight():
    game = DaHua.start(2, "lose=die straight=reshake dice-left=4,5").apply(0, Action.ROLL, "2345")
    assert refusal(game, (0, "roll")) == "straight_needs_five"


def test_where_the_face_counts_first_a_higher_face_takes_any_quantity():
    game = played(DaHua.deal(CUPS, "joker order=face"), "3x2")
    assert game.calling.lowest_calls == (Call(4, 2), Call(1, 3))
    assert refusal(game, "1x5", "4x2") == refusal(game, "9x1") == "call_too_low"
    ones_high = DaHua.deal(CUPS, "openspiel order=face")
    assert refusal(ones_high, "15x6", "1x1", "2x6") == "call_too_low"


def test_where_the_face_counts_first_the_opening_minimum_binds_every_call():
    game = played(DaHua.deal(CUPS, "wild=always order=face"), "6x2")
    assert refusal(game, "3x5") == "below_opening"
    assert played(game, "4x5").calling.last == Call(4, 5)


@pytest.mark.parametrize(
    ("rules", "needed"),
    [("order=face", "wild=always, wild=never"), ("dudo order=face", "ones=high, ones=low")],
)
def test_the_face_cannot_count_first_with_zhai_or_with_ones_worth_double(rules, needed):
    with pytest.raises(BadRules, match=f"“order=face” needs one of these: {needed}"):
        DaHuaRules.parse(rules)


def test_exact_always_is_said_by_two_and_in_a_palifico_round():
    two = Match.start(2, "dudo exact=always dice-left=2,3")
    assert after(two, ["24", "125"], "2x2", "3x2", "exact").dice == (3, 3)
    assert after(two, ["24", "125"], "2x2", "exact").dice == (2, 2)
    three = Match.start(3, "dudo exact=always dice-left=1,2,2 palifico-round=yes")
    assert after(three, ["1", "12", "25"], "2x2", (2, "exact")).dice == (1, 2, 3)


def test_a_wrong_exact_call_can_end_the_match():
    match = Match.start(2, "dudo exact=always dice-left=2,1")
    assert after(match, ["24", "5"], "2x2", "exact").winner == 0


def test_under_free_palifico_only_another_player_with_one_die_changes_the_face():
    rules = "dudo palifico=free dice-left=1,1,2 palifico-round=yes"
    game = played(DaHua.deal(["4", "5", "16"], rules), "1x4")
    assert game.calling.lowest_calls == (Call(1, 5), Call(2, 4))
    assert refusal(game, "1x3") == refusal(game, "1x1") == "call_too_low"
    assert refusal(game, "1x5", "2x4") == "palifico_face_not_yours"
    assert refusal(game, "1x5", "2x5", "3x6") == "palifico_face_not_yours"
    assert played(game, "2x1", "3x1", "open").result.count == 1
