"""One person at a table of bots, who plays and asks the coach as the page does."""

import asyncio
import gzip
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from random import Random
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect

HINTED_TURNS = 0.3
REVIEWED_ROUNDS = 0.3
#: At a tempo of 1. Bots pause for 1.2 to 2.4 seconds.
_THINKING_SECONDS = (1.0, 5.0)
#: As in web/js/coach/asking.js.
_ASK_AGAIN_SECONDS = 1.0
_MOST_ASKS = 3
#: A hint that was refused this soon because play had moved on was never a question.
_OVERTAKEN = ("no_move_to_advise", "advice_needs_dice")
_OVERTAKEN_WITHIN = 1.0


@dataclass(eq=False)
class Question:
    asked_at: float
    #: Until an answer that was not pending. Infinite if that never came.
    final_after: float = inf
    #: Where the figures of each position of two players in the last answer were from.
    sources: list[str] = field(default_factory=list)


@dataclass
class Diary:
    """What all the tables of one run did, and when."""

    moves: list[float] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    #: The questions that are still open.
    asking: set[asyncio.Task[None]] = field(default_factory=set)


class Person:
    """Makes one of the three lowest calls, or opens, without a look at the dice. That leaves the
    book far more often than people do. Play never waits for the coach, so a slow one cannot slow
    the load.
    """

    def __init__(self, url: str, number: int, bot: str, tempo: float, diary: Diary) -> None:
        self._url, self._tempo, self._diary = url, tempo, diary
        self._bots, self._rng = [bot] * (1 + number % 3), Random(number)

    async def sit_down(self) -> None:
        wanted = json.dumps({"name": "Ann", "bots": self._bots})
        made = await fetch(self._url, "POST", "/api/v1/tables", body=wanted)
        self._code, self._token = made["code"], made["token"]
        address = f"{self._url.replace('http', 'ws', 1)}/api/v1/tables/{self._code}/socket"
        self._socket: ClientConnection = await connect(
            address, proxy=None, ping_interval=None, open_timeout=60
        )
        await self._socket.send(json.dumps({"type": "hello", "token": self._token}))

    async def play(self) -> None:
        """Until cancelled."""
        heard, acting = None, None
        try:
            async for text in self._socket:
                if (state := msgspec.json.decode(text))["type"] != "state":
                    continue
                round_ = state["table"]["round"] or {"number": 0, "moves": [], "phase": "over"}
                if (place := (round_["number"], len(round_["moves"]))) == heard:
                    continue
                if heard:
                    made = place[1] - heard[1] if place[0] == heard[0] else place[1] + 1
                    self._diary.moves += [time.perf_counter()] * made
                heard = place
                if acting:
                    acting.cancel()
                if round_["phase"] == "over" or state["you"]["player"] in round_["awaited"]:
                    acting = asyncio.create_task(self._act(round_, state["you"]))
        finally:
            if acting:
                acting.cancel()

    async def leave(self) -> None:
        await self._socket.close()

    async def _act(self, round_: Any, you: Any) -> None:
        rng, number = self._rng, round_["number"]
        if round_["phase"] == "over":
            command = {"type": "start", "round": number + 1}
            wanted, share = f"review/{number}", REVIEWED_ROUNDS if number else 0
        else:
            opens = "open" in you["actions"] and (not you["calls"] or rng.random() < 1 / 6)
            move = "open" if opens else rng.choice(you["calls"][:3])
            command = {"type": "move", "move": move, "round": number, "step": round_["step"]}
            wanted, share = "hint", HINTED_TURNS
        if rng.random() < share:
            self._diary.asking.add(task := asyncio.create_task(self._ask(wanted)))
            task.add_done_callback(self._diary.asking.discard)
        await asyncio.sleep(rng.uniform(*_THINKING_SECONDS) / self._tempo)
        await self._socket.send(json.dumps(command | {"id": f"m{rng.getrandbits(64)}"}))

    async def _ask(self, what: str) -> None:
        """It is noted at once, so that one which is never answered counts too."""
        began, path = time.perf_counter(), f"/page/tables/{self._code}/{what}"
        self._diary.questions.append(question := Question(began))
        for _ in range(_MOST_ASKS):
            answer = await fetch(self._url, "GET", path, token=self._token)
            waited = time.perf_counter() - began
            if "code" in answer:
                if answer["code"] in _OVERTAKEN and waited < _OVERTAKEN_WITHIN:
                    self._diary.questions.remove(question)
                return
            question.sources = list(_sources_in(answer)) if len(self._bots) == 1 else []
            if not answer["pending"]:
                question.final_after = waited
                return
            await asyncio.sleep(_ASK_AGAIN_SECONDS)


def _sources_in(answer: Any) -> Iterator[str]:
    for part in answer.get("moves") or [answer.get("advice", {})]:
        if "source" in part:
            yield part["source"]


async def fetch(url: str, method: str, path: str, *, token: str = "", body: str = "") -> Any:
    """The JSON of an answer. A full HTTP client would take as much CPU as the server does."""
    host, port = url.removeprefix("http://").split(":")
    reader, writer = await asyncio.open_connection(host, port)
    headers = f"Host: {host}:{port}\r\nAuthorization: Bearer {token}"
    headers += "\r\nAccept-Encoding: gzip\r\nConnection: close"
    request = f"{method} {path} HTTP/1.1\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    try:
        writer.write(request.encode())
        head, _, answer = (await reader.read()).partition(b"\r\n\r\n")
    finally:
        writer.close()
    return msgspec.json.decode(gzip.decompress(answer) if b"encoding: gzip" in head else answer)
