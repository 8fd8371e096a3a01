"""What a bot at a live table remembers."""

import threading
from contextlib import closing

import pytest

from shaizhong import Action
from shaizhong._server import bots
from shaizhong._store import StorageDown
from shaizhong.bots import get_bot
from shaizhong.games._internal import UNSEEN
from tests.support.phone import Phone, make_table
from tests.support.server import running_server, wait_until

#: Jobs run on threads of this process, so that they can be patched.
QUICK = {"side_processes": 0, "pace": 0.001, "messages_per_second": 1000}


class Spy:
    """Sits in for ``master``. It makes the lowest call, and gives up to a pi."""

    def __init__(self):
        self.memories, self.learned = [], []

    def choose(self, view, rng, memory=None):
        self.memories.append(memory)
        if Action.GIVE_UP in view.legal_moves:
            return Action.GIVE_UP
        return view.calling.legal_calls[0] if view.seat == view.calling.turn else None

    def choose_with_memory(self, view, rng, memory):
        memory.fold(self.learn, None)
        return self.choose(view, rng, memory)

    def learn(self, _, round_):
        self.learned.append(round_)


@pytest.fixture
def spy(monkeypatch):
    spy = Spy()
    monkeypatch.setattr(bots, "_shared_bot", lambda n: spy if n == "master" else get_bot(n))
    return spy


@pytest.fixture
def server(tmp_path):
    with running_server(tmp_path, **QUICK) as server:
        yield server


def sit(server, bot="master"):
    code, token = make_table(server.url, "Ann", bots=[bot], rules="max-stake=2")
    return code, Phone(server.url, code, token)


def begin(ann):
    """Start a round, and play until Ann has the bot's call to answer."""
    ann.do("start", round=ann.round["number"] + 1 if ann.round else 1)
    if not ann.round["moves"] and ann.round["awaited"] == [1]:
        ann.do("move", move="3x2")
    ann.until(lambda: ann.round["moves"] and ann.round["awaited"] == [1])


def end(ann, move="open"):
    ann.do("move", move=move)
    ann.until(lambda: ann.round["result"])


def play(server, ann, hands, move="open"):
    """A round for each face: Ann holds five of it, and the bot five 6s."""
    for face in hands:
        server.dice.queue(face * 5, "66666")
        begin(ann)
        end(ann, move)


def cups(memory):
    """Each round's cups by the first die of each, such as ``"26 ?6"``."""
    return " ".join(
        "".join(
            "?" if e.dice == UNSEEN else str(e.dice[0]) for e in r.entries if e.move is Action.ROLL
        )
        for r in memory.rounds
    )


def test_a_restart_and_a_new_name_change_nothing(tmp_path, spy):
    with running_server(tmp_path, **QUICK) as server:
        code, ann = sit(server)
        play(server, ann, "23")
        ann.do("rename", name="Annie")
        play(server, ann, "4", "pi")
        play(server, ann, "51")
        begin(ann)
        ann.close()
    before = spy.memories[-1]
    assert cups(before) == "26 36 ?6 56 16"
    assert spy.learned == list(before.rounds)
    assert {round_.players for round_ in before.rounds} == {before.players} == {("1", "2")}
    with (
        running_server(tmp_path, **QUICK) as server,
        closing(Phone(server.url, code, ann.token)) as ann,
    ):
        end(ann, "pi")
    after = spy.memories[-1]
    assert after is not before
    assert (after.players, after.rounds) == (before.players, before.rounds)


@pytest.mark.slow
def test_two_processes_remember_alike(tmp_path, cluster, spy):
    def latest():
        return {m for m in list(spy.memories) if m and cups(m).endswith("56")}

    def choose_once_both_have_asked(view, rng, memory):
        move = spy.choose(view, rng, memory)
        wait_until(lambda: len(latest()) != 1, "the other server's bot")
        return move

    spy.choose_with_memory = choose_once_both_have_asked
    chosen = QUICK | {"db": cluster.new_database()}
    with running_server(tmp_path, **chosen) as one, running_server(tmp_path, **chosen) as two:
        code, ann = sit(one)
        with closing(ann), closing(Phone(two.url, code)):
            play(one, ann, "23")
            ann.do("void", round=2)
            play(one, ann, "4", "pi")
            play(one, ann, "5")
            begin(ann)
    first, second = latest()
    assert first.rounds == second.rounds
    assert cups(first) == "26 ?6 56"


def test_unshown_dice_leave_no_trace(server, spy):
    remembered = []
    for hands in ("234", "511"):
        _, ann = sit(server)
        with closing(ann):
            play(server, ann, hands, "pi")
            begin(ann)
        remembered.append(spy.memories[-1].rounds)
    assert remembered[0] == remembered[1]
    assert cups(spy.memories[-1]) == "?6 ?6 ?6"


def test_a_round_that_is_voided_after_it_was_learned_drops_out(server, spy):
    _, ann = sit(server)
    with closing(ann):
        play(server, ann, "234")
        server.dice.queue("55555", "66666")
        begin(ann)
        assert cups(spy.memories[-1]) == "26 36 46"
        ann.do("void", round=3)
        end(ann, "pi")
        assert cups(spy.memories[-1]) == "26 36"
        play(server, ann, "11")
        begin(ann)
    assert cups(spy.memories[-1]) == "26 36 ?6 16 16"
    assert len(spy.learned) == 6


def test_a_stand_in_and_a_newcomer_know_what_a_watcher_knows(server, spy):
    code, token = make_table(server.url, "Ann", rules="max-stake=2")
    with closing(Phone(server.url, code, token)) as ann, closing(Phone(server.url, code)) as bo:
        bo.do("join", name="Bo")
        ann.do("start", round=1)
        ann.do("move", move="3x2")
        bo.until(lambda: bo.round and bo.round["moves"])
        bo.do("move", move="pi")
        ann.until(lambda: ann.round["phase"] == "pi")
        end(ann, "give up")
        ann.do("add_bot", bot="master")
        ann.do("hand_to_bot", player=1, bot="master")
        ann.do("reorder", players=[1, 3, 2])
        ann.do("start", round=2)
        ann.until(lambda: len(ann.round["moves"]) == 2)
    assert {(cups(m), m.players) for m in spy.memories} == {("??", ("1", "3", "2"))}


def test_a_table_with_no_such_bot_reads_no_past(server, spy, monkeypatch):
    reads = []
    monkeypatch.setattr(bots, "load_history", lambda *args: reads.append(args))
    monkeypatch.setattr(Spy, "choose_with_memory", None)
    _, ann = sit(server)
    with closing(ann):
        play(server, ann, "2345")
    assert (reads, set(spy.memories)) == ([], {None})


@pytest.mark.parametrize("trouble", ["slow", "failed"])
def test_play_goes_on_while_the_past_cannot_be_read(server, spy, monkeypatch, trouble):
    mended, load = threading.Event(), bots.load_history

    def troubled(*args):
        if not mended.wait(30 if trouble == "slow" else 0):
            raise StorageDown("away")
        return load(*args)

    monkeypatch.setattr(bots, "load_history", troubled)
    monkeypatch.setattr(bots, "_READING_SECONDS", 0.05)
    _, ann = sit(server)
    with closing(ann):
        play(server, ann, "2345")
        assert spy.memories[-1] is None
        mended.set()
        wait_until(lambda: play(server, ann, "1") or spy.memories[-1], "the memory")
    assert cups(spy.memories[-1]).startswith("26 36 46 56")
