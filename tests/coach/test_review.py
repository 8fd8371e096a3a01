"""What a review judges, and what it must not depend on."""

from pathlib import Path

import pytest

from shaizhong import Action, Call
from shaizhong.coach import advise, read_position, review
from tests.support.refusal import refused

DATA = Path(__file__).parent.parent / "data"
EVERY_KIND = (DATA / "format-1.txt").read_bytes()


def duel(mine, theirs, *moves, rules=""):
    said = (f"{'AB'[turn % 2]}: {move}" for turn, move in enumerate(moves))
    header = ["game: dahua", f"rules: dahua {rules}", "players: A, B"]
    return "\n".join([*header, f"A rolls {mine}", f"B rolls {theirs}", *said])


def test_every_move_is_judged_or_excused():
    reviewed = review(EVERY_KIND, solves=0)
    assert [(m.round, m.number, m.player, str(m.move)) for m in reviewed.moves] == [
        (1, 1, "Lan", "4x3"),
        (1, 2, "小王", "4x5 zhai"),
        (1, 3, 'Bo, #2 "Jr"', "6x3"),
        (1, 4, "Lan", "7x3"),
        (1, 5, 'Bo, #2 "Jr"', "open"),
        (2, 2, "Lan", "pi"),
        (2, 4, "Lan", "give up"),
    ]
    assert [(m.round, m.number, m.why) for m in reviewed.skipped] == [
        (2, 1, "auto"),
        (2, 3, "unseen"),
        (3, 1, "void"),
        (4, 1, "spoken"),
        (4, 2, "spoken"),
    ]


def test_a_move_is_judged_on_the_dice_kept_and_out_of_turn_against_waiting():
    first, *_, out_of_turn = review(EVERY_KIND, solves=0).moves[:5]
    assert first.advice.view.dice == (1, 1, 3, 3, 4)
    assert {choice.move for choice in out_of_turn.advice.moves} == {None, Action.OPEN, Action.PI}


def test_the_answer_to_a_spoken_pi_is_judged():
    record = duel("22346", "15556", "8x5 (spoken)", "pi", "open", rules="max-stake=2")
    [answer] = review(record).moves
    assert (answer.best, answer.grade, answer.source) == (Action.GIVE_UP, "blunder", "estimate")
    assert answer.cost == pytest.approx(0.5)


@pytest.mark.parametrize("rules", ["", "max-stake=4 fei=double"])
def test_the_dice_revealed_make_no_difference(rules):
    def judged(theirs, *ending):
        record = duel("22346", theirs, "3x2", "3x5", "4x2", "4x5", *ending, rules=rules)
        return [(move, move.advice) for move in review(record, player="a", solves=0).moves]

    assert judged("15555", "open") == judged("23466", "open")
    assert judged("15555", "open")[:2] == judged("?????")
    assert len(judged("?????")) == 2


def test_the_costliest_moves_come_first_with_what_was_better():
    record = duel("55556", "22346", "3x5", "3x6", "4x2", "4x5", "open")
    reviewed = review(record, solves=0)
    worst = reviewed.costliest(2)[0]
    assert (worst.number, worst.move, worst.grade) == (5, Action.OPEN, "blunder")
    assert isinstance(worst.best, Call)
    made, better = map(worst.advice.choice, (worst.move, worst.best))
    assert made.win == 0
    assert worst.cost == made.cost == pytest.approx(better.win, abs=0.01)
    costs = [move.cost for move in reviewed.costliest(99)]
    assert costs == sorted((m.cost for m in reviewed.moves if m.best != m.move), reverse=True)


def test_twelve_players_are_each_judged_on_their_own_dice():
    names = [f"P{seat}" for seat in range(12)]
    lines = [f"{name} rolls {seat % 6 + 1}2345" for seat, name in enumerate(names)]
    lines += [f"{name}: {13 + seat}x2" for seat, name in enumerate(names)]
    moves = review("\n".join(["game: dahua", f"players: {', '.join(names)}", *lines])).moves
    assert [move.advice.view.dice[0] for move in moves] == [1, 2, 3, 4, 5, 6] * 2
    assert {move.source for move in moves} == {"estimate"}


def test_what_cannot_be_reviewed_is_said():
    with refused("no_choices_to_review"):
        review((DATA / "records/zuilu.txt").read_bytes())
    with refused("not_in_record"):
        review(EVERY_KIND, player="Nobody")
    with refused("call_too_low"):
        review(duel("22346", "15556", "4x5", "3x5"))
    assert review("game: dahua\nplayers: A, B").moves == ()


@pytest.mark.slow
def test_a_solved_move_costs_what_the_advice_says_however_rough_the_solve():
    wild = Call(9, 5)
    record = duel("22356", "13446", "2x3", wild).replace("rules: dahua", "rules: dudo")
    [judged] = review(record, player="B").moves
    advice = advise(read_position("13446", "2x3", rules="dudo"), also=[wild])
    assert (judged.source, judged.cost) == ("solve", advice.choice(wild).cost)
