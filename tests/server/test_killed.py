"""``kill -9`` at random moments, under play."""

import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from random import Random

import psutil
import pytest
from websockets.exceptions import WebSocketException

from shaizhong.notation import replay
from tests.support.commands import legal_command
from tests.support.phone import Phone, get, make_table, seat_people
from tests.support.postgres import free_port
from tests.support.process import ServerProcess
from tests.support.server import wait_until
from tests.support.stored import stored_moves

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork"),
]

KILLS = 20
BOT = 2
#: Starts the server again whenever it is killed. Forking spares each start its imports, and the
#: reading of its messages.
RESTARTING = """
import os, signal, psycopg, shaizhong._server.startup, shaizhong._store.peers
from shaizhong import _messages
from shaizhong._cli import main
for name in _messages.part_names():
    _messages.part(name)
while server := os.fork():
    if os.waitpid(server, 0)[1] != signal.SIGKILL:
        raise SystemExit
main()
"""


class Stubborn:
    """Plays on through any outage, and resends whatever has had no answer, as the page does."""

    def __init__(self, url, code, token, stop, *, only_starts=False):
        self.code = code
        self._address, self._stop, self._only_starts = (url, code, token), stop, only_starts
        self._rng = Random(code + token)
        self._unanswered = None
        self.acknowledged = {}
        self.round_seen = 0

    def run(self):
        while not self._stop.is_set() or self._unanswered:
            try:
                phone = Phone(*self._address)
                with phone.socket:
                    self._play(phone)
            except (OSError, WebSocketException):
                time.sleep(0.05)

    def _play(self, phone):
        if self._unanswered:
            phone.resend(self._unanswered)
        while self._unanswered or not self._stop.is_set():
            self.round_seen = phone.round["number"] if phone.round else 0
            if command := self._unanswered:
                answer, self._unanswered = phone.answer_to(command), None
                assert answer in ("ack", "stale")
                if answer == "ack" and command["type"] == "move":
                    self.acknowledged[command["id"]] = (command["round"], command["move"])
            elif (choice := legal_command(phone.table, phone.you, self._rng)) and (
                choice[0] == "start" or not self._only_starts
            ):
                self._unanswered = phone.command(choice[0], **choice[1])
                phone.resend(self._unanswered)
            else:
                phone.next_within(0.2)


@contextmanager
def restarting_server(db):
    quick = {"pace": 0.002, "messages_per_second": 10_000, "away_grace_seconds": 0}
    program = [sys.executable, "-c", RESTARTING]
    with ServerProcess(db, program=program, port=free_port(), **quick) as server:
        children = psutil.Process(server.process.pid).children

        def kill_and_restart():
            starts = server.output.count(server.url)
            children()[0].kill()
            wait_until(lambda: server.output.count(server.url) > starts, "the next start")

        try:
            yield server, kill_and_restart
        finally:
            for child in children():
                child.terminate()


def test_no_acknowledged_move_is_lost_or_doubled_and_bots_and_clocks_carry_on(db):
    rng, stop, stop_idler = Random(9), threading.Event(), threading.Event()
    with restarting_server(db) as (server, kill_and_restart), ThreadPoolExecutor(5) as threads:
        people = []
        for settings in ({"rules": "guangdong"}, {"game": "chuhong", "rules": "turns=1"}):
            code, phones = seat_people(server.url, "AB", bots=["odds"], **settings)
            phones[0].do("start", round=1)
            people += [Stubborn(server.url, code, phone.token, stop) for phone in phones]
        timed_code, token = make_table(server.url, bots=["odds"], clock=5, start=True)
        idler = Stubborn(server.url, timed_code, token, stop_idler, only_starts=True)
        playing = [threads.submit(person.run) for person in [*people, idler]]

        def is_on_past(rounds):
            for finished in filter(lambda future: future.done(), playing):
                finished.result()
            return all(p.round_seen > seen + 1 for p, seen in zip(people, rounds, strict=True))

        def has_clock_run_since(moment):
            time.sleep(0.2)
            times = [move["at"] for move in stored_moves(db, timed_code) if "auto" in move]
            return len(times) >= 2 and times[-1] > moment

        try:
            for _ in range(KILLS):
                time.sleep(rng.uniform(0, 0.15))
                kill_and_restart()
                rounds = [person.round_seen for person in people]
                # No round can be played through without its bot.
                wait_until(lambda rounds=rounds: is_on_past(rounds), "play to go on")
            stop.set()
            restarted = 1000 * time.time()
            wait_until(lambda: has_clock_run_since(restarted), "the clock")
        finally:
            stop.set()
            stop_idler.set()
        for future in playing:
            future.result()
        for code in {person.code for person in [*people, idler]}:
            # The referee would refuse a record with a move missing or made twice.
            assert replay(get(f"{server.url}/api/v1/tables/{code}/record").text).totals

    for pair in (people[:2], people[2:]):
        acknowledged = pair[0].acknowledged | pair[1].acknowledged
        moves = stored_moves(db, pair[0].code)
        deals = {move["command"] for move in moves if move["player"] == BOT}
        made = [move for move in moves if move["command"] not in deals]
        assert Counter((m["command"], (m["round"], m["move"])) for m in made) == Counter(
            acknowledged.items()
        )
        assert len(made) > 2 * KILLS
    timed = stored_moves(db, timed_code)
    waits = [later["at"] - earlier["at"] for earlier, later in pairwise(timed) if "auto" in later]
    assert len(waits) >= 2
    assert min(waits) >= 5000
    assert "Traceback" not in server.output
