"""Write the database that every later release must open, with what its players saw.

Run it once for each new format, and never again for an old one:

    python -m scripts.database_fixture
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from shaizhong._store.database import FORMATS
from tests.support.commands import legal_command
from tests.support.phone import Phone, get, in_step, play, seat_people
from tests.support.server import running_server

FOLDER = Path(__file__).parents[1] / "tests" / "data" / "databases"
NAMES = ["Ann", "老王", 'x: "y", #🎲']


def evening_of_da_hua(server):
    code, phones = seat_people(server.url, NAMES, rules="club max-stake=4", unit="sips")
    ann, wang, _ = phones
    server.dice.queue("23456", "23555", "11346", "13356")
    ann.do("start", round=1)
    play(phones, (0, "roll"), (0, "keep"), (1, "keep"), (2, "keep"), (0, "5x3"))
    ann.do("move_on")
    ann.do("void", round=1)
    server.dice.queue("13356", "23555", "11346")
    ann.do("start", round=2)
    play(phones, (0, "keep"), (1, "keep"), (2, "keep"), (0, "6x3"), (2, "pi"), (0, "open"))
    ann.do("configure", spoken=True, rules="taiwan")
    ann.do("start", round=3)
    wang.do("open_spoken", round=3, caller=1, call="6x6")
    ann.do("hand_to_bot", player=3)
    phones[2].do("join")
    wang.close()
    phones[1] = Phone(server.url, code)
    phones[1].do("claim", player=2)
    ann.until(lambda: not ann.table["players"][1]["online"])
    ann.do("answer_claim", claim=phones[1].you["claims"][0]["claim"], grant=True)
    ann.do("make_host", player=3)
    phones[2].do("make_host", player=1)
    ann.do("add_bot", bot="odds")
    ann.do("remove", player=4)
    ann.do("reorder", players=[3, 1, 2])
    ann.do("rename", name="Annie")
    ann.do("end")
    ann.do("configure", spoken=False, rules="dahua", locked=True, hints=True)
    server.dice.queue("22334", "22334", "22334")
    ann.do("start", round=4)
    starter = ann.round["starter"]
    play(phones, (starter - 1, "4x2"), (starter % 3, "open"))
    ann.do("configure", unit="points")
    ann.do("start", round=5)
    ann.do("void", round=4)
    ann.do("move_on")
    return code, phones


def old_games(server):
    code, phones = seat_people(server.url, NAMES[:2], game="zuilu", rules="turns=3")
    host, rng = phones[0], Random(1)
    host.do("add_guest", name="Passer-by")
    host.do("remove", player=3)
    host.do("add_guest", name="客人")

    def throw():
        in_step(phones)
        phone = next(phone for phone in phones if phone.you["throws_for"])
        kind, fields = legal_command(phone.table, phone.you, rng)
        phone.do(kind, **fields)
        in_step(phones)

    host.do("start", round=1)
    host.do("throw_for_order")
    while host.round["phase"] != "over":
        throw()
    host.do("configure", game="chuhong", rules="manual turns=5")
    host.do("start", round=2, keep_order=True)
    while len(host.round["throws"]) < 6 and host.round["phase"] != "over":
        throw()
    return code, phones


def red_and_black(server):
    code, phones = seat_people(server.url, NAMES[:2], game="honghei")
    server.dice.queue("23356", "11446", "13355", "2", "23356", "11446")
    phones[0].do("start", round=1)
    play(phones, (0, "red"), (1, "odd"))
    phones[0].do("start", round=2)
    play(phones, (0, "red"))
    return code, phones


def match_for_dice(server):
    rules = "dudo dice=3 reverse=yes"
    code, phones = seat_people(server.url, NAMES, rules=rules, end_after_rounds=1)
    host = phones[0]

    def deal(*cups):
        server.dice.queue(*cups)
        host.do("start", round=host.round["number"] + 1 if host.round else 1)

    deal("234", "455", "266")
    play(phones, (0, "1x2"), (1, "3x3 reverse"), (0, "open"))
    deal("234", "4", "266")
    play(phones, (1, "1x4"), (2, "open"))
    host.do("end")
    host.do("configure", rules="reverse=yes open-many=yes", spoken=True)
    deal("22346", "15523", "55346")
    earlier = [{"caller": 2, "call": "4x5"}]
    host.do("open_spoken", round=3, caller=3, call="6x5", earlier=earlier, reversals=1)
    host.do("configure", rules=rules, spoken=False, end_after_rounds=0, end_at_penalties=9)
    deal("234", "455", "266")
    play(phones, (2, "2x6"), (1, "exact"))
    deal("234", "455", "266")
    return code, phones


def what_players_saw(server, code, phones):
    in_step(phones)
    api = f"{server.url}/api/v1/tables/{code}"
    return {
        "code": code,
        "table": phones[0].table,
        "rounds": get(f"{api}/rounds").json()["rounds"],
        "seats": [
            {
                "token": phone.token,
                "you": phone.you,
                "record": get(f"{api}/record", phone.token).text,
            }
            for phone in phones
        ],
    }


def main():
    target = FOLDER / f"format-{FORMATS[-1]}.db"
    if target.exists():
        raise SystemExit(f"{target} exists, and a released fixture never changes")
    FOLDER.mkdir(exist_ok=True)
    quick = {"messages_per_second": 1000, "away_grace_seconds": 0.1}
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder), **quick) as server:
        tables = [
            each(server) for each in (evening_of_da_hua, old_games, red_and_black, match_for_dice)
        ]
        seen = [what_players_saw(server, *table) for table in tables]
        with closing(sqlite3.connect(server.db)) as database:
            database.execute("VACUUM INTO ?", (str(target),))
        for phone in (phone for _, phones in tables for phone in phones):
            phone.close()
    text = json.dumps(seen, ensure_ascii=False)
    target.with_suffix(".json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
