"""The memory that bots are given in the arena and in the terminal."""

import os
from collections import Counter
from random import Random

import pytest

from shaizhong import Action, DaHuaRules
from shaizhong._cli.session import Seat, Session
from shaizhong.bots import BadBot, arena, get_bot
from shaizhong.bots._arena import interval
from shaizhong.games._internal import UNSEEN
from tests.support.refusal import refused
from tests.support.terminal import fields


class Moody:
    """Its play turns on how much it remembers."""

    def choose(self, view, rng):
        return get_bot("odds").choose(view, rng)

    def choose_with_memory(self, view, rng, memory):
        return get_bot("random" if len(memory.rounds) % 3 else "odds").choose(view, rng)


def spy(shown):
    """Notes its view and memory once a round. It answers a call with pi, and a pi by giving up."""

    class Spy(Moody):
        def choose_with_memory(self, view, rng, memory):
            if view.dice and not (shown and shown[-1][1] is memory):
                shown.append((view, memory))
            wanted = [move for move in (Action.GIVE_UP, Action.PI) if move in view.legal_moves]
            return wanted[0] if wanted and rng.random() < 0.6 else self.choose(view, rng)

    return Spy


def check_only_shown_dice(view, memory):
    assert {round_.entries[-1].move for round_ in memory.rounds} == {Action.OPEN, Action.GIVE_UP}
    for round_ in memory.rounds:
        assert round_.players == memory.players
        known = {e.seat for e in round_.entries if e.move is Action.ROLL and e.dice != UNSEEN}
        lifted = round_.entries[-1].move is Action.OPEN
        assert known == (set(range(view.players)) if lifted else {view.seat})


def test_each_rotation_is_an_evening_of_the_same_deals_with_a_fresh_memory():
    shown = []
    arena([spy(shown), "odds"], 23, evening=5, workers=1)
    assert [len(memory.rounds) for _, memory in shown] == [*range(5)] * 4 + [0, 1, 2]
    assert {memory.players[view.seat] for view, memory in shown} == {"P1"}
    lasts = [memory for _, memory in shown[4::5]]
    assert [memory.players for memory in lasts] == [("P1", "P2"), ("P2", "P1")] * 2
    deals = [
        [tuple(sorted((e.seat, e.dice) for e in r.entries if e.dice)) for r in memory.rounds]
        for memory in lasts
    ]
    assert (deals[0], deals[2]) == (deals[1], deals[3])
    assert len({*deals[0], *deals[2]}) == 8


def test_the_arena_shows_a_seat_only_the_dice_that_it_saw():
    shown = [], []
    arena([*map(spy, shown)], 40, "max-stake=4", evening=20, workers=1)
    for seen in shown:
        check_only_shown_dice(*seen[19])
        check_only_shown_dice(*seen[39])


def test_the_terminal_shows_a_seat_only_the_dice_that_it_saw():
    shown = [], []
    seats = [Seat(name, spy(seen)()) for name, seen in zip("AB", shown, strict=True)]
    session = Session(DaHuaRules.parse("max-stake=4"), seats, seed=1)
    for _ in range(20):
        session.deal()
        while chosen := session.bots_move():
            session.apply(*chosen)
        session.next_round()
    for seen in shown:
        assert [len(memory.rounds) for _, memory in seen] == [*range(20)]
        check_only_shown_dice(*seen[-1])


def test_a_round_is_learned_once():
    learned = []

    def step(count, round_):
        learned.append(round_)
        return count + 1

    class Learner(Moody):
        def choose_with_memory(self, view, rng, memory):
            assert memory.fold(step, 0) == len(memory.rounds)
            return self.choose(view, rng)

    arena([Learner, "odds"], 20, evening=10, workers=1)
    assert len(learned) == 18


@pytest.mark.slow
def test_the_result_depends_on_the_evening_and_not_on_the_workers():
    alone = arena([Moody, "novice"], 290, evening=7, workers=1)
    assert arena([Moody, "novice"], 290, evening=7, workers=2) == alone
    assert arena([Moody, "novice"], 290, evening=1, workers=1) != alone


@pytest.mark.slow
def test_a_worker_has_one_blas_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "4")
    parent = os.getpid()

    class Threaded:
        def choose(self, view, rng):
            if os.getpid() != parent:
                raise RuntimeError(f"threads={os.environ['OPENBLAS_NUM_THREADS']}")
            return get_bot("random").choose(view, rng)

    with pytest.raises(BadBot, match="threads=1"):
        arena([Threaded, "random"], 300, workers=2)


def test_the_evening_changes_nothing_for_bots_without_memory():
    command = ("arena", "odds", "novice", "--rounds", 30)
    assert fields(*command, "--evening", 4) == fields(*command)


def test_the_command_sets_the_evening():
    command = ("arena", f"{__file__}:Moody", "odds", "--rounds", 40)
    assert fields(*command, "--evening", 1)["seats"][0]["losses"] == 20
    assert fields(*command)["seats"][0]["losses"] > 20


def test_an_evening_has_a_round():
    with refused("arena_at_least_one"):
        arena(["odds", "odds"], 5, evening=0)


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (lambda: 1 / 0, "bot_failed"),
        (lambda: Action.PI, "bot_illegal_move"),
        (lambda: None, "bot_no_move"),
    ],
)
def test_a_fault_with_memory_is_named(answer, code):
    class Faulty(Moody):
        def choose_with_memory(self, view, rng, memory):
            return answer()

    with refused(code):
        arena([Faulty, "odds"], 2)


@pytest.mark.parametrize("groups", [2, 3, 10])
def test_intervals_hold_when_evenings_differ(groups):
    rng, held = Random(1), 0

    def losses():
        rate = rng.uniform(0.2, 0.4)
        return sum(rng.random() < rate for _ in range(100))

    for _ in range(400):
        low, high = interval(Counter((losses(), 100) for _ in range(groups)), large=True)
        held += low <= 0.3 <= high
    assert held / 400 > 0.92
