"""``kill -9`` at random moments, under play."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from random import Random

from websockets.exceptions import WebSocketException

from shaizhong.notation import replay
from tests.support.commands import legal_command
from tests.support.phone import Phone, get, make_table, seat_people
from tests.support.process import ServerProcess
from tests.support.server import wait_until
from tests.support.stored import stored_moves

KILLS = 20
BOT = 2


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


def test_no_acknowledged_move_is_lost_or_doubled_and_bots_and_clocks_carry_on(db):
    rng, stop = Random(9), threading.Event()
    server = ServerProcess(db, pace=0.002, messages_per_second=10_000, away_grace_seconds=0)
    with server, ThreadPoolExecutor(5) as threads:
        people = []
        for settings in ({"rules": "guangdong"}, {"game": "chuhong", "rules": "turns=1"}):
            code, phones = seat_people(server.url, "AB", bots=["odds"], **settings)
            phones[0].do("start", round=1)
            people += [Stubborn(server.url, code, phone.token, stop) for phone in phones]
        timed_code, token = make_table(server.url, bots=["odds"], clock=5, start=True)
        idler = Stubborn(server.url, timed_code, token, stop, only_starts=True)
        playing = [threads.submit(person.run) for person in [*people, idler]]

        def is_on_past(rounds):
            for finished in filter(lambda future: future.done(), playing):
                finished.result()
            return all(p.round_seen > seen + 1 for p, seen in zip(people, rounds, strict=True))

        try:
            for _ in range(KILLS):
                time.sleep(rng.uniform(0, 0.15))
                server.kill()
                rounds = [person.round_seen for person in people]
                server.start()
                # No round can be played through without its bot.
                wait_until(lambda rounds=rounds: is_on_past(rounds), "play to go on")
            restarted = 1000 * time.time()
            wait_until(lambda: stored_moves(db, timed_code)[-1]["at"] > restarted, "the clock")
        finally:
            stop.set()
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
