"""A client of the table protocol."""

import json
import ssl
from contextlib import suppress
from itertools import count

import httpx
from websockets.sync.client import connect

PATIENCE = 30
_ids = count()
# Tests speak plain http, and httpx would read every trusted certificate again for each request.
DIRECT = {"trust_env": False, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def make_table(url, name="A", **settings):
    """The code of a new table, and its host's token."""
    answer = httpx.post(f"{url}/api/v1/tables", json={"name": name, **settings}, **DIRECT)
    assert answer.status_code == 201, answer.text
    return answer.json()["code"], answer.json()["token"]


def get(url, token=None, *, patience=PATIENCE, **headers):
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.get(url, headers=headers, timeout=patience, **DIRECT)


def post(url, body, **headers):
    return httpx.post(url, json=body, headers=headers, timeout=PATIENCE, **DIRECT)


def open_socket(url, code, query="", **options):
    address = f"{url.replace('http', 'ws', 1)}/api/v1/tables/{code}/socket{query}"
    return connect(address, proxy=None, open_timeout=PATIENCE, **options).__enter__()


class Phone:
    """``refusal`` is the error if the hello was refused."""

    def __init__(self, url, code, token=None, **options):
        self.socket = open_socket(url, code, max_queue=None, **options)
        self.heard = []
        self.state = self.refusal = None
        self.socket.send(json.dumps({"type": "hello", "token": token}))
        first = self.next()
        if first["type"] == "error":
            self.refusal = first
        else:
            self.token, self.link = first["token"], first["url"]
            self.until(lambda: self.state)

    @property
    def table(self):
        return self.state["table"]

    @property
    def round(self):
        return self.table["round"]

    @property
    def you(self):
        return self.state["you"]

    def next(self, seconds=PATIENCE):
        text = self.socket.recv(seconds)
        self.heard.append(text)
        message = json.loads(text)
        if message["type"] == "state":
            self.state = message
        return message

    def next_within(self, seconds):
        with suppress(TimeoutError):
            self.next(seconds)

    def until(self, condition):
        while not condition():
            self.next()

    def next_of(self, kind):
        while (message := self.next())["type"] != kind:
            pass
        return message

    def command(self, kind, **fields):
        """A command that answers the latest state."""
        here = {"round": self.round["number"], "step": self.round["step"]} if self.round else {}
        return {"type": kind, "id": f"c{next(_ids)}"} | here | fields

    def post(self, kind, **fields):
        self.resend(command := self.command(kind, **fields))
        return command

    def resend(self, command):
        self.socket.send(json.dumps(command))

    def answer_to(self, command):
        """``ack``, or the error's code."""
        while (message := self.next()).get("id") != command["id"]:
            pass
        return message.get("code", "ack")

    def ask(self, kind, **fields):
        return self.answer_to(self.post(kind, **fields))

    def do(self, kind, **fields):
        assert self.ask(kind, **fields) == "ack", self.heard[-1]

    def close(self):
        self.socket.close()


def seat_people(urls, names, **settings):
    """A new table's code and a phone for each name. The phones take the URLs in turn."""
    urls = [urls] if isinstance(urls, str) else urls
    code, token = make_table(urls[0], names[0], **settings)
    phones = [Phone(urls[0], code, token)]
    for index, name in enumerate(names[1:], 1):
        phones.append(Phone(urls[index % len(urls)], code))
        phones[-1].do("join", name=name)
    for phone in phones:
        phone.until(lambda phone=phone: _online(phone) == len(names))
    return code, phones


def in_step(phones):
    """Wait until every phone has seen what any has. One that catches up may skip past the rest."""
    while len({phone.state["seq"] for phone in phones}) > 1:
        min(phones, key=lambda phone: phone.state["seq"]).next()


def play(phones, *moves):
    """Moves as (index of the phone, written move)."""
    for index, move in moves:
        in_step(phones)
        phones[index].do("move", move=move)
    in_step(phones)


def _online(phone):
    return sum(player["online"] and not player["bot"] for player in phone.table["players"])
