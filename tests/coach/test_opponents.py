"""Advice among strangers, against a style, and against the players of a record."""

import re
from random import Random

import numpy as np
import pytest

from shaizhong import Action, Call, DaHua
from shaizhong.bots._engine.search import Search
from shaizhong.bots._estimation import STRANGER, STYLES, estimate
from shaizhong.coach import advise, puzzle, read_position, review
from shaizhong.dice import roll
from shaizhong.notation import Entry, Record, Round, write_record
from tests.coach.test_advice import check
from tests.support.refusal import refused
from tests.support.terminal import complaint, fields, printed

NO_THREES = read_position("22456", "六个三 七个三 八个三", players=4, rules="shenzhen")


def evening(names, bluffs, rounds=40):
    """Bo starts on the face that he has most of, or least, and is opened."""
    rng, played = Random(1), []
    for _ in range(rounds):
        game = DaHua.deal([roll(5, rng) for _ in names], starter=names.index("Bo"))
        calls = [Call(len(names) + 1, face) for face in range(2, 7)]
        call = (min if bluffs else max)(
            calls, key=lambda c: game.rules.count(game.cups[game.turn], c)
        )
        entries = [Entry(seat, Action.ROLL, cup) for seat, cup in enumerate(game.cups)]
        entries += [Entry(game.turn, call), Entry((game.turn + 1) % len(names), Action.OPEN)]
        played.append(Round(game.rules, names, tuple(entries), game.turn))
    return Record(tuple(played))


def test_among_strangers_a_call_that_only_some_would_let_pass_is_not_advised():
    advice = advise(NO_THREES, also=[Call(9, 3)])
    assert advice.moves[0].move in (Action.OPEN, Action.PI)
    raised, opened = advice.choice(Call(9, 3)), advice.choice(Action.OPEN)
    assert raised.probability == 0
    assert raised.win_range[0] < raised.win < raised.win_range[1]
    assert raised.win_range[0] < opened.win_range[0]
    assert [note.code for note in advice.notes] == ["against_strangers"]
    check(advice)


def test_the_range_is_the_middle_of_the_kinds_that_a_stranger_may_be():
    view, kinds = read_position("1556", "3x5", rules="dice=4 opening=any"), STRANGER.kinds
    advice, shares = advise(view, solve=False), Search(view, [STRANGER] * 2).shares[0]
    moves = [choice.move for choice in advice.moves]
    by_kind = [estimate(view, [kind] * 2, moves).by_move for kind in kinds]
    for choice in advice.moves:
        wins, (low, high) = np.array([each[choice.move].win for each in by_kind]), choice.win_range
        assert wins.min() - 0.01 <= low <= high <= wins.max() + 0.01
        # A tenth at each end, to within the sample of 20 tables.
        assert max(shares[wins < low - 0.01].sum(), shares[wins > high + 0.01].sum()) <= 0.2
        if low < choice.win < high:
            assert min(shares[wins < low + 0.01].sum(), shares[wins > high - 0.01].sum()) >= 0.03


def test_a_move_that_is_only_asked_about_does_not_change_the_advice():
    view = read_position("11556", "4x5", players=3)
    played = [
        {
            choice.move: choice.probability
            for choice in advise(view, also=also).moves
            if choice.probability
        }
        for also in ((), view.legal_moves)
    ]
    assert played[0] == played[1]


def test_against_a_style_the_figures_are_that_styles_and_say_so():
    bluffer, reader = (advise(NO_THREES, against=style) for style in ("bluffer", "Reader"))
    assert bluffer.choice(Action.OPEN).win > reader.choice(Action.OPEN).win + 0.2
    assert all(choice.win_range == (choice.win, choice.win) for choice in bluffer.moves)
    assert bluffer.known == (0, 1, 2)
    assert [str(note) for note in reader.notes] == ["It takes the others to play like reader."]


def test_two_players_leave_the_book_only_for_an_opponent_who_is_known():
    def basis(**known):
        advice = advise(read_position("23456"), **known)
        return advice.source, [note.code for note in advice.notes]

    names = ("Lan", "Bo")
    assert basis() == basis(against="master") == ("book", [])
    assert basis(against="novice") == ("estimate", ["against_style", "left_book"])
    assert basis(record=evening(names, True), names=names) == (
        "estimate",
        ["against_seen", "left_book"],
    )
    assert basis(record=evening(names, True, 3), names=names) == ("book", ["too_few_moves"])
    assert basis(record=evening(names, True), names=("Lan", "Mei")) == ("book", [])
    with refused("name_for_each_seat"):
        basis(record=evening(names, True, 1))


@pytest.mark.slow
def test_a_record_says_who_bluffs_and_the_names_say_who_called(tmp_path):
    def asked(bluffs, calls, *more, read=fields):
        path = tmp_path / "evening.txt"
        path.write_text(write_record(evening(("Lan", "Mei", "Bo"), bluffs)), "utf-8")
        return read("advise", "--dice", "22346", "--calls", calls, "--record", path, *more)

    def opening_wins(found):
        return next(move["win"] for move in found["moves"] if move["move"] == "open")

    liar, honest = asked(True, "bo: 4x5"), asked(False, "bo: 4x5")
    assert opening_wins(liar) > opening_wins(honest) + 0.15
    assert (liar["known"], liar["warnings"]) == ([0], [])
    # The last two rounds may be waiting to be learned with the next.
    assert re.match(r"It uses (38|39|40) earlier moves by Bo\.", liar["note"])
    assert asked(True, "4x5", "--player", "Lan") == liar
    assert "Bo 4x5" in asked(True, "Bo: 4x5", read=printed)
    for calls, warning in [("4x5", "who is who"), ("Zed: 4x5", "no moves by Zed")]:
        unknown = asked(True, calls)
        assert unknown["known"] == []
        assert warning in unknown["warnings"][0]


def test_a_review_does_not_fault_the_move_that_was_advised():
    best = advise(NO_THREES).moves[0].move
    header = "game: dahua\nrules: shenzhen\nplayers: A, B, C, D\n"
    rolls = "A rolls 13346\nB rolls 22335\nC rolls 14466\nD rolls 22456\n"
    [judged] = review(f"{header}{rolls}A: 6x3\nB: 7x3\nC: 8x3\nD: {best}", player="D").moves
    assert judged.grade == "good"
    assert judged.advice.moves == advise(NO_THREES).moves


@pytest.mark.parametrize(("players", "rules"), [(3, ""), (5, "shenzhen"), (2, "dudo max-stake=2")])
def test_without_a_book_a_puzzles_answer_is_clearly_best_among_strangers(players, rules):
    posed = puzzle(rules, players=players, seed=4)
    assert (posed.view.players, len(posed.choices)) == (players, 4)
    options = estimate(posed.view, [STRANGER] * players, posed.choices).by_move
    value = options[posed.answer].value
    assert value >= max(option.value for option in options.values()) - 0.011
    assert all(options[move].value < value - 0.159 for move in set(posed.choices) - {posed.answer})
    check(posed.advice)


def test_ones_own_mistakes_become_puzzles_the_costliest_first():
    rolls = "A rolls 33345\nB rolls 15556\nC rolls 22466\n"
    rounds = ["A: 4x3\nB: 13x5\nC: open\n", "B: 4x5\nC: 5x5\nA: 6x5\nB: 7x5\nC: open\n"]
    record = "game: dahua\nplayers: A, B, C\n" + "".join(rolls + moves for moves in rounds)
    own = ("puzzle", "--record", "-", "--player", "b")
    found = fields(*own, typed=record)
    assert (found["seed"], found["round"], found["played"]) == (1, 1, "13x5")
    assert {found["answer"], "13x5"} <= set(found["choices"])
    assert "At the table you chose 13x5" in printed(*own, "--count", 9, typed=record)
    assert "No more of b’s mistakes" in complaint(*own, "--seed", 9, typed=record)
    assert "None of C’s moves" in complaint(*own[:-1], "C", typed=record.partition("B: 4x5")[0])


def test_a_blunder_is_a_puzzle_though_it_would_pay_if_every_caller_had_bluffed():
    record = "game: dahua\nplayers: B, C, D, A\nA 22556\nB 5x5, C 6x5, D 7x5, A opens\ncount 8"
    found = fields("puzzle", "--record", "-", "--player", "A", typed=record)
    assert (found["played"], found["answer"]) == ("open", "8x5")


def test_the_help_names_every_style():
    for language in ("en", "zh-Hans", "zh-Hant"):
        text = printed("advise", "--help", "--lang", language).partition("--record")[0]
        assert [style for style in STYLES if style not in text] == []


@pytest.mark.parametrize("columns", ["78", "79", "80", "81"])
def test_chinese_reasons_are_not_folded_inside_a_figure_or_before_a_comma(columns):
    asked = ("--dice", "22456", "--calls", "6x3 7x3 8x3", "--players", 4, "--against", "novice")
    text = printed("advise", *asked, "--lang", "zh-Hans", COLUMNS=columns).partition("理由")[2]
    assert re.findall(r"\d *\n {9,}[\d%]|\n +[，。]", text) == []
