"""Da Hua, option by option."""

import copy
import pickle

import pytest

from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games import Action, Call, Calling, DaHua, DaHuaRules, Result, Score
from shaizhong.games._internal import UNSEEN

OPEN, PI, GIVE_UP, ROLL, KEEP, *_ = Action


def move(text):
    if not text[0].isdigit():
        return Action(text)
    quantity, face = text.removesuffix("z").split("x")
    return Call(int(quantity), int(face), text.endswith("z"))


def after(moves, rules="", cups=("13356", "23555")):
    game = DaHua.deal(cups, rules)
    for text in filter(None, moves.split(", ")):
        game = game.apply(game.turn, move(text))
    return game


def refusal(game, seat, *move_and_dice):
    with pytest.raises((IllegalMove, OutOfTurn)) as refused:
        game.apply(seat, *move_and_dice)
    assert str(refused.value)
    return refused.value


def test_the_standard_example():
    game = after("3x3, 3x5, 4x3, 4x5, 5x3, open")
    assert game.result == Result(loser=0, winner=1, stake=1, count=4, ending="open")
    assert game.scores == (Score(lost=1), Score(won=1))


def test_a_larger_quantity_may_name_a_lower_face():
    assert after("3x5, 4x2").calling.last == Call(4, 2)
    error = refusal(after("3x5"), 1, Call(3, 4))
    assert error.fields["lowest"] == ["3x6", "3x6 zhai"]
    assert str(error) == "3x4 does not beat 3x5. Lowest legal calls: 3x6, 3x6 zhai."


def test_a_call_of_ones_counts_each_one_once():
    assert after("4x1z, open", cups=("11344", "12256")).result.count == 3
    assert after("4x1, open", "joker", cups=("11344", "12256")).result.count == 3


@pytest.mark.parametrize(("moves", "starter"), [("9x2, open", 0), ("3x3, open", 1)])
def test_the_loser_starts_the_next_round(moves, starter):
    assert after(moves).next_round().turn == starter


@pytest.mark.parametrize(
    ("rules", "players", "moves", "lowest"),
    [
        ("", 2, "", "3x2, 3x2z"),
        ("", 5, "", "6x2, 6x2z"),
        ("opening=any", 2, "", "1x2, 1x2z"),
        ("opening=cantonese", 3, "", "3x2z, 5x2"),
        ("opening=cantonese wild=never", 3, "", "3x2"),
        ("opening=cantonese wild=always ones=low", 3, "", "5x1"),
        ("zhai=no", 2, "3x4", "3x5, 3x1z"),
        ("zhai=no", 2, "3x1z", "4x2z, 5x2"),
        ("", 2, "3x6", "3x1z, 4x2"),
        ("ones=low", 2, "3x6", "4x1z, 4x2"),
        ("to-zhai=same", 2, "7x4", "7x2z, 7x5"),
        ("to-zhai=one-fewer", 2, "7x4", "6x2z, 7x5"),
        ("to-zhai=half", 2, "7x4", "4x2z, 7x5"),
        ("to-zhai=half", 2, "4x4", "3x2z, 4x5"),
        ("", 2, "3x4z", "3x5z, 5x2"),
        ("fei=double", 2, "3x4z", "3x5z, 6x2"),
        ("fei=never", 2, "3x4z", "3x5z"),
        ("to-zhai=half fei=double", 2, "8x5, 4x3z", "4x4z, 8x6"),
        ("to-zhai=half fei=double", 2, "8x5, 4x3z, 4x4z, 8x6", "4x5z, 9x2"),
        ("", 2, "10x1z", ""),
        ("five-bonus=yes", 2, "13x1z", "14x2z"),
    ],
)
def test_lowest_calls(rules, players, moves, lowest):
    calling = after(moves, rules, ["13356"] * players).calling
    assert calling.lowest_calls == tuple(map(move, filter(None, lowest.split(", "))))


@pytest.mark.parametrize(
    ("rules", "moves", "attempt", "code"),
    [
        ("", "", "11x3", "call_too_high"),
        ("", "", "2x3", "below_opening"),
        ("", "", "3x7", "no_such_face"),
        ("", "", "3x1", "ones_never_wild"),
        ("", "", "open", "nothing_to_open"),
        ("joker", "", "3x2z", "no_zhai_or_fei"),
        ("club", "", "3x2z", "only_ones_start_zhai"),
        ("club", "3x2", "4x2z", "only_ones_start_zhai"),
        ("club", "3x1z", "9x2", "no_fei"),
        ("", "3x4", "3x4z", "call_too_low"),
        ("", "3x4z", "4x6", "fei_too_low"),
        ("shenzhen", "6x4", "4x4z", "zhai_too_low"),
        ("guangdong to-zhai=half", "4x6, 2x6z", "4x6", "below_own_kind"),
        ("", "3x4", "pi", "no_pi"),
        ("max-stake=2", "3x4", "give up", "no_pi_to_answer"),
        ("max-stake=2", "3x4, pi", "pi", "stake_at_most"),
        ("max-stake=2", "3x4, pi", "5x4", "answer_the_pi"),
        ("club", "3x4", "roll", "calling_has_begun"),
        ("", "3x4, open", "5x4", "round_over"),
    ],
)
def test_a_refusal_names_its_cause(rules, moves, attempt, code):
    game = after(moves, rules)
    assert refusal(game, game.turn, move(attempt)).code == code


def test_who_may_open():
    three = ["13356"] * 3
    anyone, in_turn = after("4x3", "", three), after("4x3", "open=next max-stake=2", three)
    assert anyone.actors == (1, 2)
    assert anyone.apply(2, OPEN).result.loser == 2
    assert refusal(anyone, 0, OPEN).code == "own_call"
    assert isinstance(refusal(anyone, 2, Call(5, 3)), OutOfTurn)
    assert isinstance(refusal(in_turn, 2, OPEN), OutOfTurn)
    assert in_turn.legal_moves(2) == (PI,)


def test_a_pi_is_between_the_caller_and_the_challenger_alone():
    game = after("4x3", "max-stake=8", ["13356"] * 3).apply(2, PI)
    assert game.actors == (0,)
    assert game.apply(0, PI).actors == (2,)


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        ("4x3, pi, open", Result(1, 0, 2, 4, "open")),
        ("5x3, pi, open", Result(0, 1, 2, 4, "open")),
        ("5x3, pi, pi, open", Result(0, 1, 4, 4, "open")),
        ("4x3, pi, pi, pi, open", Result(1, 0, 8, 4, "open")),
        ("4x3, pi, give up", Result(0, 1, 1, None, "give up")),
        ("5x3, pi, pi, give up", Result(1, 0, 2, None, "give up")),
    ],
)
def test_pi(moves, result):
    game = after(moves, "max-stake=8")
    assert game.result == result
    assert (game.view(None).cups is None) == (result.count is None)


@pytest.mark.parametrize(
    ("rules", "hand", "call", "count"),
    [
        ("", "11333", "5x3", 5),
        ("", "11333", "5x3z", 3),
        ("plain", "11333", "5x3", 3),
        ("five-bonus=yes", "11333", "5x3", 6),
        ("five-bonus=yes", "11333", "5x3z", 3),
        ("five-bonus=yes", "33333", "5x3z", 7),
        ("five-bonus=yes", "11111", "5x3", 7),
        ("straight=zero", "23456", "5x3", 0),
        ("straight=zero", "13456", "5x3", 2),
        ("straight=zero straight-is=all-different", "13456", "5x3", 0),
    ],
)
def test_what_a_hand_gives(rules, hand, call, count):
    assert DaHuaRules.parse(rules).count(tuple(map(int, hand)), move(call)) == count


def test_every_seat_confirms_its_dice_where_straights_are_shaken_again():
    game = DaHua.start(2, "club").apply(0, ROLL, "12345").apply(1, ROLL, "23456")
    assert (game.legal_moves(0), game.legal_moves(1)) == ((KEEP,), (KEEP, ROLL))
    assert refusal(game, 0, ROLL, "11111").code == "not_a_straight"
    assert refusal(game.apply(0, KEEP), 0, Call(1, 2)).code == "still_shaking"
    assert refusal(game.apply(1, KEEP), 1, ROLL, "11111").code == "dice_are_kept"
    assert game.apply(1, ROLL, "11223").view(0).straights == ((1, (2, 3, 4, 5, 6)),)


def test_the_third_straight_loses():
    game = DaHua.start(2, "guangdong").apply(1, ROLL, "23456").apply(1, ROLL, "12345")
    assert not game.apply(1, ROLL, "11345").over
    lost = game.apply(1, ROLL, "13456")
    assert lost.result == Result(1, None, 1, None, "straight")
    assert lost.scores == (Score(), Score(lost=1))
    assert lost.actors == ()


def test_unseen_dice_cannot_be_counted():
    game = DaHua.start(2, "max-stake=2").apply(0, ROLL, UNSEEN).apply(1, ROLL, "23555")
    game = game.apply(0, Call(3, 3))
    assert refusal(game, 1, OPEN).code == "unseen_dice"
    assert game.apply(1, PI).apply(0, GIVE_UP).result.loser == 0


def test_anyone_may_open_a_spoken_call():
    game = DaHua.deal(["13356"] * 3, "guangdong").heard(2, Call(9, 3))
    assert [game.legal_moves(seat) for seat in range(3)] == [(OPEN, PI), (OPEN, PI), ()]
    assert refusal(game, 0, Call(10, 3)).code == "spoken_call_is_last"
    assert game.apply(1, OPEN).result == Result(1, 2, 1, 9, "open")


@pytest.mark.parametrize(
    ("dice", "code"), [("1234", "dice_count"), (None, "dice_count"), ("12346", "no_such_face")]
)
def test_a_roll_must_fit_the_rules(dice, code):
    assert refusal(DaHua.start(2, "sides=5"), 0, ROLL, dice).code == code


def test_calls_that_no_longer_matter_are_forgotten():
    assert len({after("3x2, 3x3z, 5x2").calling, after("3x3, 3x4, 5x2").calling}) == 1


def test_a_game_is_a_value():
    game = after("3x3, 3x5")
    assert pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) == game
    with pytest.raises(AttributeError):
        game.cups = ()


@pytest.mark.parametrize(("rules", "calls"), [("joker dice=1", 12), ("plain dice=2,1 sides=4", 12)])
def test_every_rising_run_of_calls_is_a_round(rules, calls):
    def rounds(calling):
        moves = calling.legal_moves()
        return sum(rounds(calling.apply(calling.turn, m)) for m in moves) if moves else 1

    assert rounds(Calling.start(2, rules)) == 2**calls - 1
