"""A table of phones that can ask the coach."""

from tests.support.phone import get, in_step, play, seat_people
from tests.support.server import wait_until

COMPILING_SECONDS = 600
# No book has these rules, so every position of two players is one to solve afresh.
BOOKLESS = "dice=2 opening=any"


class Game:
    def __init__(self, server, names="ABC", **settings):
        self.server = server
        self.code, self.phones = seat_people(server.url, list(names), **settings)
        self.host = self.phones[0]

    def start(self, *rolls):
        if rolls:
            self.server.dice.queue(*rolls)
        self.host.do("start", round=self.host.round["number"] + 1 if self.host.round else 1)
        in_step(self.phones)

    def play(self, *moves, first=0):
        seats = len(self.phones)
        play(self.phones, *((seat % seats, move) for seat, move in enumerate(moves, first)))

    def ask(self, what, seat=0):
        token = None if seat is None else self.phones[seat].token
        return get(f"{self.server.url}/page/tables/{self.code}/{what}", token).json()

    def settled(self, what, seat=0):
        def answer():
            return not (answer := self.ask(what, seat))["pending"] and answer

        return wait_until(answer, "the coach's answer", COMPILING_SECONDS)

    def close(self):
        for phone in self.phones:
            phone.close()
