"""Finding habits in records."""

from functools import cache

import pytest
from msgspec.structs import replace

from benchmarks.tells_players import PLANTED
from shaizhong.bots import get_bot
from shaizhong.coach import CannotCoach, tells
from shaizhong.coach._internal import habits_in, spots_in
from shaizhong.coach._tells import _at_least
from shaizhong.games import Call
from shaizhong.notation import Record, write_record
from shaizhong.notation._internal import as_seen
from tests.support.evenings import evening, without_dice
from tests.support.terminal import printed


@cache
def planted(habit, rounds=60, seed=1):
    player = next(iter(PLANTED[habit].values()))
    return Record(tuple(evening([player, *[get_bot("odds")] * 3], rounds, seed)))


def found(*records):
    return [tell.habit for tell in tells(*records, player="A")["A"].tells]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("habit", "opposite"),
    [
        ("never-bluffs", "bluffs-often"),
        ("bluffs-often", "never-bluffs"),
        ("opens-early", "opens-late"),
        ("follows", "jumps"),
        ("jumps", "follows"),
    ],
)
def test_a_planted_habit_is_found(habit, opposite):
    habits = found(planted(habit))
    assert habit in habits
    assert opposite not in habits


@pytest.mark.slow
@pytest.mark.parametrize(("players", "rules"), [(4, ""), (2, "guangdong")])
def test_master_has_no_tell(players, rules):
    rounds = evening([get_bot("master")] * players, 50, 2, rules)
    report = tells(Record(tuple(as_seen(round_, None) for round_ in rounds)))
    assert [(h.rounds, h.tells, h.too_few_moves) for h in report.values()] == [
        (50, (), False)
    ] * players


@pytest.mark.slow
def test_a_few_rounds_are_too_little_to_go_on():
    habits = tells(Record(planted("never-bluffs").rounds[:4]))["A"]
    assert (habits.rounds, habits.tells, habits.too_few_moves) == (4, (), True)


def test_three_wild_calls_are_not_yet_a_habit():
    rounds = "A rolls 22222\nB rolls 22222\nA: 9x6\nB: open\n" * 3
    habits = tells("game: dahua\nplayers: A, B\n" + rounds)["A"]
    assert (habits.rounds, habits.tells, habits.too_few_moves) == (3, (), True)


@pytest.mark.slow
def test_void_rounds_and_automatic_moves_show_nothing():
    rounds = planted("follows").rounds
    void = tells(Record(tuple(replace(round_, void=True) for round_ in rounds)))["A"]
    assert (void.rounds, void.tells) == (0, ())

    def automatic(round_):
        entries = (replace(e, auto=e.seat == 0 and e.dice is None) for e in round_.entries)
        return replace(round_, entries=tuple(entries))

    habits = tells(Record(tuple(map(automatic, rounds))), player="A")["A"]
    assert (habits.rounds, habits.tells, habits.too_few_moves) == (60, (), True)


@pytest.mark.slow
def test_an_own_report_ranks_by_cost_and_has_each_evening():
    evenings = planted("follows"), planted("never-bluffs")
    [(name, habits)] = tells(*evenings, player="a").items()
    costs = [tell.cost for tell in habits.tells]
    assert (name, habits.rounds) == ("A", 120)
    assert len(costs) > 1
    assert costs == sorted(costs, reverse=True)
    follows = next(tell for tell in habits.tells if tell.habit == "follows")
    first, second = follows.evenings
    raises = [
        (before.move, entry.move)
        for round_ in evenings[0].rounds
        for before, entry in zip(round_.entries, round_.entries[1:], strict=False)
        if entry.seat == 0 and isinstance(before.move, Call) and isinstance(entry.move, Call)
    ]
    assert first.count == sum(last.face == call.face for last, call in raises)
    assert second.count < second.spots / 3
    assert first.spots + second.spots == follows.evidence.spots


@pytest.mark.slow
def test_a_mended_habit_keeps_its_trend_in_ones_own_report(tmp_path):
    sound = [Record(tuple(evening([get_bot("master")] * 4, 15, seed))) for seed in (1, 2)]
    evenings = [Record(planted("opens-early").rounds[:25]), *sound]
    [tell] = [t for t in tells(*evenings, player="A")["A"].tells if t.habit == "opens-early"]
    first, *later = ((each.count - each.sound) / each.spots for each in tell.evenings)
    assert tell.mended
    assert first > 2 * max(later)
    assert str(tell).startswith("Mended: opening early.")
    files = [tmp_path / f"{number}.txt" for number in range(3)]
    for file, record in zip(files, evenings, strict=True):
        file.write_text(write_record(record), encoding="utf-8")
    shown = printed("tells", *files, "--player", "A").partition("Mended: opening early.")[2]
    assert [line.split()[:2] for line in shown.splitlines()[1:4]] == [["Evening", n] for n in "123"]
    relapse = tells(*reversed(evenings), player="A")["A"].tells
    assert not any(tell.mended for tell in relapse)


@pytest.mark.slow
def test_a_stranger_has_no_report():
    with pytest.raises(CannotCoach, match="Zed plays no Da Hua"):
        tells(planted("follows"), player="Zed")


def test_the_binomial_tail_is_exact():
    assert _at_least(8, 10, 0.5) == pytest.approx(56 / 1024)


@pytest.mark.slow
def test_habits_that_need_no_dice_are_found_without_them():
    rounds = planted("follows").rounds[:30]
    habits = habits_in([list(map(without_dice, rounds))], ["A"], reader="A")["A"]
    assert [(tell.habit, tell.cost) for tell in habits.tells][:1] == [("follows", None)]
    assert habits.too_few_dice
    assert not spots_in(without_dice(rounds[0]), 0)
