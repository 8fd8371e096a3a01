"""Lessons from an evening, its score, and puzzles that suit a rating."""

import gzip
import json
import re
import shlex
from collections import Counter
from random import Random
from statistics import fmean
from typing import get_args

import pytest

from scripts.puzzle_bank import BANK, COUNTS, SIZES
from shaizhong import Action
from shaizhong._messages import LANGUAGES, text
from shaizhong._server.coaching.reviews import numbered_puzzle
from shaizhong.bots import get_bot
from shaizhong.coach import puzzle, review
from shaizhong.coach._review import Fault
from tests.support.terminal import complaint, fields, printed

HEAD = "players: me, B, C, D, E\n"
TOO_SOON = "me 13356\nE 6x3, me open\ncount 9\n"
TOO_LATE = "me 22446\nE 15x5, me 16x5, B open\nme loses\n"
TOO_HIGH = "me 13356\nme 15x3, B open\nme loses\n"
SOUND = "me 22446\nE 15x5, me open\nE loses\n"


@pytest.mark.parametrize(
    ("fault", "rules", "played"),
    [
        ("opens-early", "", TOO_SOON),
        ("opens-late", "", TOO_LATE),
        ("jumps", "", TOO_HIGH),
        ("zhai", "", "me 11224\nE 7x5, me 8x6 zhai"),
        ("zhai", "", "me 25556\nme 6x5 zhai"),
        ("creeps", "", "me 24466\nC 6x3, D 6x5, E 7x4, me 7x6"),
        ("follows", "", "me 66665\nE 8x2, me 9x2"),
        ("bluffs", "", "me 66665\nE 9x2, me 9x4"),
        ("ignores-calls", "", "me 22356\nB 6x5, C 7x5, D 8x5, E 9x5, me 10x2"),
        ("side-bets", "dudo", "me 22446\nE 15x5, me exact\ncount 5"),
    ],
)
def test_a_mistake_is_known_by_its_kind(fault, rules, played):
    [lesson] = review(f"rules: {rules or 'dahua'}\n{HEAD}{played}").lessons
    assert (lesson.player, lesson.fault, lesson.example.fault) == ("me", fault, fault)


@pytest.mark.parametrize("fault", get_args(Fault))
def test_every_kind_of_mistake_has_a_name_and_a_cure(fault):
    assert all(text(f"fault.{fault}{end}", tag) for end in ("", ".mend") for tag in LANGUAGES)


def test_the_page_counts_and_practises_every_kind_of_mistake():
    source = (BANK.parent / "js/coach/progress.js").read_text(encoding="utf-8")
    listed = re.search(r"FAULTS = \[(.*?)\]", source, re.DOTALL)[1]
    assert sorted(re.findall(r'"(.+?)"', listed)) == sorted(get_args(Fault))


def test_the_three_costliest_kinds_are_the_lessons():
    zhai = "me 11224\nE 7x5, me 7x6 zhai, B open\nme loses\n"
    reviewed = review(HEAD + TOO_SOON * 2 + TOO_LATE + TOO_HIGH * 3 + zhai + SOUND)
    costs = Counter()
    for move in reviewed.moves:
        costs[move.fault] += move.cost if move.fault else 0
    assert len(+costs) == 4
    assert [(each.fault, each.cost) for each in reviewed.lessons] == [
        (fault, pytest.approx(cost)) for fault, cost in costs.most_common(3)
    ]
    assert review(HEAD + SOUND).lessons == ()


def test_a_score_is_the_cost_per_100_moves_whoever_lost():
    unlucky, lucky = (
        review(HEAD + SOUND + TOO_LATE.replace("me loses", end)) for end in ("me loses", "B loses")
    )
    assert (
        unlucky.scores
        == lucky.scores
        == {"me": pytest.approx(50 * sum(m.cost for m in lucky.moves))}
    )
    assert lucky.scores["me"] > review(HEAD + SOUND).scores["me"]


@pytest.mark.slow
def test_the_terminal_opens_with_lessons_whose_practice_can_be_run():
    evening = HEAD + TOO_SOON * 2 + SOUND
    shown = printed("review", "-", typed=evening)
    assert shown.startswith("What to work on\n\n1. me: Opening too soon\n2 times,")
    assert "In round 1 you held 13356 and answered 6x3 with “open”." in shown
    assert "By what you knew, 6x3 was " in shown
    [lesson] = fields("review", "-", typed=evening)["lessons"]
    assert (lesson["count"], lesson["example"]["round"]) == (2, 1)
    assert lesson["practice"] in shown
    command = shlex.split(lesson["practice"])[1:]
    posed = fields(*command, "--count", 1, "--seed", 0)
    assert (posed["players"], posed["topic"]) == (5, "opens-early")


def test_a_hint_begins_with_its_sentence():
    asked = ("advise", "--dice", "22446", "--players", 5, "--calls", "15x5")
    assert printed(*asked).splitlines()[0] == fields(*asked)["headline"]
    assert printed(*asked).startswith("Open: 15x5 needs 15 from the other 20 dice")


@pytest.mark.slow
def test_at_a_full_table_the_tempting_move_is_wrong_and_no_kind_of_answer_is_always_right():
    puzzles, rng, novice = (
        [puzzle(seed=seed, players=4) for seed in range(16)],
        Random(1),
        get_bot("novice"),
    )
    for posed in puzzles:
        assert posed.tempting in posed.choices
        assert posed.advice.choice(posed.tempting).cost >= 0.08
    made = [(novice.choose(p.view, rng), p) for p in puzzles for _ in range(20)]
    assert fmean(move == posed.tempting for move, posed in made) > 0.25
    assert fmean(move == posed.answer for move, posed in made) < 0.4
    assert 2 <= sum(posed.answer is Action.OPEN for posed in puzzles) <= 8


@pytest.mark.slow
@pytest.mark.parametrize("topic", [None, "opens-early"])
def test_a_puzzle_suits_a_rating_and_its_number_gives_it_again(topic):
    def suited(rating):
        return [puzzle(seed=s, players=3, rating=rating, topic=topic) for s in range(0, 500, 100)]

    easy, hard = suited(1200), suited(1800)
    assert fmean(p.difficulty for p in hard) > fmean(p.difficulty for p in easy) + 200
    assert puzzle(seed=hard[0].seed, players=3, topic=topic) == hard[0]


@pytest.mark.slow
@pytest.mark.parametrize("fault", get_args(Fault))
def test_a_lessons_practice_tempts_the_player_into_that_mistake(fault):
    rules = "guangdong" if fault == "side-bets" else "dahua"
    has_opposite = fault in ("opens-early", "opens-late", "jumps", "creeps")
    faults = Counter()
    for seed in range(3 if has_opposite else 2):
        posed = puzzle(rules, seed=seed, players=5, topic=fault)
        said = [*posed.view.history, (posed.view.seat, posed.tempting)]
        calls = ", ".join(f"{'ABCDE'[seat]} {move}" for seat, move in said)
        cup = f"{'ABCDE'[posed.view.seat]} {''.join(map(str, posed.view.dice))}"
        made = review(f"rules: {rules}\nplayers: A, B, C, D, E\n{cup}\n{calls}").moves[-1]
        assert made.fault == posed.topic
        faults[made.fault] += 1
    assert faults[fault] > faults.total() / 2
    # Were the answer always the highest call, or always to open, the topic would give it away.
    assert len(faults) == (2 if has_opposite else 1)


def test_a_rating_moves_by_how_surprising_the_result_was():
    posed = puzzle(seed=3, players=3)
    level = posed.difficulty
    assert posed.rating_after(level, posed.answer) == level + 20
    assert posed.rating_after(level, posed.tempting) == level - 20
    assert posed.rating_after(level + 400, posed.answer) == pytest.approx(level + 400 + 40 / 11)


@pytest.mark.slow
def test_the_terminal_keeps_a_rating():
    posed = puzzle(seed=3, players=3, rating=1300)
    shown = printed(
        "puzzle", "--seed", 3, "--players", 3, "--rating", 1300, typed=f"{posed.answer}\n"
    )
    assert shown.index("Right") < shown.index(f"Difficulty {posed.difficulty}.")
    assert int(re.search(r"--rating (\d+)", shown)[1]) == round(
        posed.rating_after(1300, posed.answer)
    )
    assert "no topic “bluff”" in complaint("puzzle", "--topic", "bluff")


@pytest.fixture(scope="module")
def bank():
    return json.loads(gzip.decompress(BANK.read_bytes()))


def test_the_bank_has_easy_and_hard_puzzles_for_every_table(bank):
    assert len(bank) == len(SIZES) * sum(COUNTS.values())
    for players in SIZES:
        own = [p for p in bank if (p["rules"], p["advice"]["players"]) == ("dahua", players)]
        assert {(p["difficulty"] - 1000) // 300 for p in own} == {0, 1, 2}
        assert {p["topic"] for p in own} >= {"opens-early", "opens-late", "ignores-calls"}
    for posed in bank:
        costs = {each["move"]: each["cost"] for each in posed["advice"]["moves"]}
        assert posed["answer"] == posed["advice"]["moves"][0]["move"]
        assert posed["advice"]["explorer_rules"]
        assert all(costs[move] >= 0.08 for move in set(posed["choices"]) - {posed["answer"]})


@pytest.mark.slow
def test_the_bank_is_what_the_coach_says_today(bank):
    """If this fails, run ``python -m scripts.puzzle_bank``."""

    def words_and_figures(written):
        figures = []
        return json.loads(written, parse_float=lambda each: figures.append(float(each))), figures

    for kept in bank[::40]:
        fresh = numbered_puzzle(kept["rules"], kept["seed"], kept["advice"]["players"])
        words, figures = words_and_figures(fresh)
        assert words_and_figures(json.dumps(kept)) == (words, pytest.approx(figures, abs=2e-3))
