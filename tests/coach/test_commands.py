"""The coach in the terminal."""

from pathlib import Path

import pytest

from shaizhong import Action, DaHua
from shaizhong._cli.commands.coach import review_command
from shaizhong._messages import LANGUAGES
from shaizhong.coach import advise, puzzle, read_position
from shaizhong.coach._reasons import percent
from shaizhong.solver import find_book
from tests.support.terminal import complaint, fields, printed

DATA = Path(__file__).parent.parent / "data"
EXAMPLE = DATA / "records/standard-example.txt"
ADVISE = ("advise", "--dice", "13356", "--calls", "4x3, 4x5", "--players", 3)


def test_advise_prints_the_librarys_figures():
    advice, found = advise(read_position("13356", "4x3 4x5", players=3)), fields(*ADVISE)
    assert found["source"] == "estimate"
    assert [(m["move"], m["probability"], m["win"]) for m in found["moves"]] == [
        (str(choice.move), choice.probability, choice.win) for choice in advice.moves
    ]
    assert found["cups"][0]["reason"].startswith("Player 2 called 5s once")
    assert "15x6" in [move["move"] for move in fields(*ADVISE, "--also", "十五个六")["moves"]]


@pytest.mark.parametrize(
    ("language", "source"),
    [("en", "An estimate"), ("zh-Hans", "这是估算"), ("zh-Hant", "這是估算")],
)
def test_advice_is_drawn_with_its_source(language, source):
    text = printed(*ADVISE, "--lang", language)
    assert source in text
    assert sum("█" in line for line in text.splitlines()) == 6


def test_two_players_get_the_book_a_solve_or_with_quick_an_estimate():
    absurd = ("advise", "--dice", "13356", "--calls", "9x2")
    assert fields(*absurd[:3])["source"] == "book"
    assert [fields(*absurd, *flag)["source"] for flag in ([], ["--quick"])] == ["solve", "estimate"]


@pytest.mark.slow
def test_a_book_of_ones_own_brings_its_rules(small_book, tmp_path):
    small_book.save(path := tmp_path / "own.book")
    assert fields("advise", "--dice", "5", "--book", path)["source"] == "book"
    assert fields("puzzle", "--book", path)["rules"] == str(small_book.rules)
    assert "own.book" in complaint("review", EXAMPLE, "--book", path)


@pytest.mark.slow
def test_review_gives_each_move_a_cost():
    found = fields("review", "-", "--solves", 0, typed=EXAMPLE.read_bytes())
    assert [(move["player"], move["move"]) for move in found["moves"]] == list(
        zip("ABABAB", ["3x3", "3x5", "4x3", "4x5", "5x3", "open"], strict=True)
    )
    assert all(0 <= move["cost"] <= 1 for move in found["moves"])
    assert "only an estimate" in printed("review", EXAMPLE, "--solves", 0)
    assert review_command.make_context("review", ["-"]).params["solves"] is None


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_review_explains_the_costliest_moves_and_counts_the_skipped(language):
    found = fields("review", DATA / "format-1.txt", "--worst", 2)
    assert (len(found["moves"]), len(found["skipped"]), len(found["costliest"])) == (7, 5, 2)
    text = printed("review", DATA / "format-1.txt", "--lang", language)
    assert f"{found['costliest'][0]['cost']:.1%}" in text
    assert 'Bo, #2 "Jr"' in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("advise",), "--dice"),
        (("advise", "--dice", "13356", "--calls", "3x5, 3x3"), "3x3 does not beat 3x5"),
        (("advise", "--dice", "13356", "--calls", "3x5, open"), "the round is over"),
        (("advise", "--dice", "13356", "--also", "open"), "open"),
        (("advise", "--dice", "13356", "--book", "none.book"), "none.book"),
        (("review", DATA / "records/chuhong-modern.txt"), "knows only Da Hua"),
        (("review", DATA / "records/refused-loop.txt"), "line "),
        (("review", EXAMPLE, "--player", "Zed"), "A, B"),
        (("advise", "--dice", "13356", "--against", "wizard"), "novice"),
        (("advise", "--dice", "13356", "--against", "odds", "--record", EXAMPLE), "not both"),
        (("advise", "--dice", "13356", "--record", DATA / "records/zuilu.txt"), "only Da Hua"),
        (("puzzle", "--players", 13), "13"),
        (("puzzle", "--record", EXAMPLE), "--player"),
        (("puzzle", "--record", EXAMPLE, "--player", "Zed"), "A, B"),
        (("puzzle", "--record", EXAMPLE, "--player", "A", "--players", 3), "--players"),
        (("puzzle", "--count", 2, "--json"), "--count"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    assert cause in complaint(*arguments)


@pytest.mark.slow
def test_puzzles_are_answered_by_letter_or_by_move():
    first, second = puzzle(seed=4), puzzle(seed=5)
    letter = "abcd"[first.choices.index(first.answer)]
    wrong = next(move for move in second.choices if move != second.answer)
    text = printed("puzzle", "--seed", 4, "--count", 5, typed=f"what?\n{letter}\n{wrong}\n")
    for said in ("Answer with one of A, B", "Right: ", "No: the answer is", "1 of 3 right"):
        assert text.count(said) == 1
    assert fields("puzzle", "--seed", 4)["answer"] == str(first.answer)


def test_in_a_game_one_can_ask_for_a_hint_and_why():
    game = ("play", "dahua", "--seed", 1, "--bots", 2)
    text = printed(*game, typed="why\nhint\n15x1\nwhy\n")
    _, early, hinted, _, reviewed, *_ = text.split("You> ")
    assert "Only a finished round" in early
    assert "Not losing" in hinted
    assert "Round 1, You: 15x1" in reviewed
    assert "Round 2" not in reviewed
    assert "alone with bots" in printed(
        "play", "dahua", "--name", "A", "--name", "B", typed="hint\n"
    )
    assert "knows only Da Hua" in printed("play", "zuilu", typed="why\n")


def test_advice_on_a_straight_says_that_it_may_be_shaken_again():
    def advised(dice, *more):
        return printed("advise", "--dice", dice, "--rules", "taiwan", "--quick", *more)

    shaking = DaHua.start(2, "taiwan").apply(0, Action.ROLL, (2, 3, 4, 5, 6))
    view = shaking.apply(1, Action.ROLL, (1, 1, 2, 2, 3)).view(0)
    chance = percent(find_book("taiwan").policy(view).get(Action.ROLL, 0))
    assert f"shaken again. The book does that {chance} of the time. The" in advised("23456")
    assert "shaken again. The figures are for keeping it." in advised("23456", "--players", 3)
    assert "straight" not in advised("23455") + advised("23456", "--calls", "3x6")


@pytest.mark.slow
def test_an_estimate_says_why_a_pi_is_worth_less_than_its_chance():
    asked = ("advise", "--dice", "22456", "--rules", "guangdong", "--players", 3)
    [pi] = [move for move in fields(*asked, "--calls", "6x2")["moves"] if move["move"] == "pi"]
    assert pi["value"] < 2 * (2 * pi["win"] - 1)
    assert "A pi is marked down" in printed(*asked, "--calls", "6x2")
    assert "A pi is marked down" not in printed(*asked)
