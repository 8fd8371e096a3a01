"""The arena, its intervals, users' own bots, and the command."""

import sys
from collections import Counter, defaultdict
from random import Random

import pytest

from shaizhong import Action, Call
from shaizhong.bots import arena, get_bot
from shaizhong.bots._arena import interval
from tests.support.refusal import refused
from tests.support.terminal import complaint, fields, printed

MY_BOTS = """
from shaizhong import Call

class Lowest:
    def choose(self, view, rng):
        print("thinking")
        return view.legal_moves[0]

class Cheat:
    def choose(self, view, rng):
        return Call(99, 2) if view.dice else view.legal_moves[0]

class Mute:
    def choose(self, view, rng):
        return None

class Wordy:
    def choose(self, view, rng):
        return "open"

class Broken:
    def choose(self, view, rng):
        return 1 / 0

class Needy(Lowest):
    def __init__(self, argument): ...

class Idle: ...
"""


@pytest.fixture
def my_folder(tmp_path, monkeypatch):
    (tmp_path / "mybots.py").write_text(MY_BOTS)
    (tmp_path / "unfinished.py").write_text("class Bot(\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_every_bot_plays_every_seat_of_every_deal():
    held, starters = defaultdict(set), Counter()

    def spy(name):
        class Spy:
            def choose(self, view, rng):
                if view.dice and view.seat == view.calling.turn and not view.history:
                    starters[name, view.seat] += 1
                if view.dice:
                    held[name].add((view.seat, view.dice))
                return get_bot("odds").choose(view, rng)

        return Spy

    standings = arena([spy(name) for name in "ABC"], 18, workers=1)
    assert held["A"] == held["B"] == held["C"]
    assert starters == {(name, seat): 2 for name in "ABC" for seat in range(3)}
    assert [standing.losses for standing in standings] == [6, 6, 6]


def test_losses_and_stakes_go_to_the_bot_that_took_them():
    class Reckless:
        def choose(self, view, rng):
            calls = [move for move in view.legal_moves if isinstance(move, Call)]
            if view.shaking or view.calling.challenger is not None:
                return view.legal_moves[0]
            return calls[-1] if calls else None

    class Patient:
        def choose(self, view, rng):
            if view.calling.last == Call(15, 1, zhai=True):
                return Action.PI
            return view.legal_moves[0] if view.shaking or view.seat == view.calling.turn else None

    standings = arena([Patient, Reckless, Patient], 10, "max-stake=2", workers=1)
    assert [(s.bot, s.loss_rate, s.mean_stake_lost) for s in standings] == [
        ("Patient", 0, 0),
        ("Reckless", 1, 2),
        ("Patient", 0, 0),
    ]


@pytest.mark.usefixtures("my_folder")
@pytest.mark.slow
def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    bots, told = ["novice", "bluffer", "mybots:Lowest"], []
    alone = arena(bots, 301, "guangdong", seed=4, workers=1)
    assert arena(bots, 301, "guangdong", seed=4, workers=2, progress=told.append) == alone
    assert arena(bots, 301, "guangdong", seed=5, workers=1) != alone
    assert told == [*range(1, 302)]


def test_a_vast_match_starts_at_once():
    def stop(played):
        if played > 60:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        arena(["random", "random"], 10**30, workers=1, progress=stop)


@pytest.mark.parametrize("rate", [0.05, 0.4])
@pytest.mark.parametrize("related", [False, True])
def test_intervals_hold_the_true_rate_95_times_in_100(rate, related):
    rng, held = Random(1), 0

    def losses():
        return 4 * (rng.random() < rate) if related else sum(rng.random() < rate for _ in range(4))

    for _ in range(500):
        low, high = interval(Counter((losses(), 4) for _ in range(150)))
        held += low <= rate <= high
    assert 0.92 < held / 500 < 0.98


def test_independent_rounds_get_wilsons_own_interval():
    assert interval({(1, 1): 11, (0, 1): 1}) == pytest.approx((0.6461, 0.9851), abs=1e-4)


def test_one_round_proves_little():
    low, high = interval({(1, 1): 1})
    assert (low < 0.25, high) == (True, 1)


@pytest.mark.parametrize(("rounds", "workers"), [(0, 1), (5, 0)])
def test_no_rounds_or_no_workers_are_refused(rounds, workers):
    with refused("arena_at_least_one"):
        arena(["odds", "odds"], rounds, workers=workers)


@pytest.mark.usefixtures("my_folder")
@pytest.mark.parametrize("mine", ["mybots:Lowest", "mybots.py:Lowest"])
def test_the_command_prints_only_json_though_a_bot_prints(mine):
    seats = fields("arena", mine, "odds", "--rounds", 20, "--seed", 3)["seats"]
    assert [seat["bot"] for seat in seats] == [mine, "odds"]
    assert seats[0]["loss_rate"] + seats[1]["loss_rate"] == pytest.approx(1)
    for seat in seats:
        assert seat["ci95"][0] <= seat["loss_rate"] == seat["mean_stake_lost"] <= seat["ci95"][1]


def test_a_standing_has_each_field_of_the_json():
    standings = arena(["odds", "random"], 4, "dudo dice=2")
    seats = fields("arena", "odds", "random", "--rounds", 4, "--rules", "dudo dice=2")["seats"]
    for standing, seat in zip(standings, seats, strict=True):
        assert "win_ci95" in seat
        for field, value in seat.items():
            assert getattr(standing, field) == (tuple(value) if isinstance(value, list) else value)


def test_the_command_prints_a_table_for_people():
    lines = printed("arena", "odds", "odds", "--rounds", 20, "--rules", "club").splitlines()
    assert lines[0] == "20 rounds of club, seed 0"
    assert sum(line.split()[:2] == ["odds", "50.0%"] for line in lines) == 2


@pytest.mark.usefixtures("my_folder")
@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("grandmaster", "There is no bot “grandmaster”"),
        ("nowhere:Bot", "“nowhere” is neither in this folder nor installed"),
        ("unfinished:Bot", "SyntaxError"),
        ("mybots:Nobody", "nothing called “Nobody”"),
        ("mybots:Idle", "no method choose"),
        ("mybots:Needy", "'argument'"),
        ("mybots:Broken", "division by zero (mybots.py, line 23)"),
        ("mybots:Cheat", "chose 99x2, which is not legal"),
        ("mybots:Mute", "returned None"),
        ("mybots:Wordy", "returned 'open'"),
    ],
)
def test_a_faulty_bot_is_named_with_its_fault(bot, cause):
    assert cause in complaint("arena", bot, "odds", "--rounds", 4)


@pytest.mark.parametrize("seats", [1, 13])
def test_a_table_has_two_to_twelve_seats(seats):
    assert "12" in complaint("arena", *["odds"] * seats)
