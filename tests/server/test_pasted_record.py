"""The route that reviews a pasted record."""

import httpx
import pytest

from shaizhong import _messages
from shaizhong._server.coaching.routes import LARGEST_PASTE
from shaizhong.coach import tells
from tests.notation.test_records import sample
from tests.support.server import running_server

pytestmark = pytest.mark.slow

EVENING = sample("real-evening")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("pasted")) as server:
        yield server


def post(server, text, player="", path="", **headers):
    url, params = f"{server.url}/page/review{path}", {"player": player}
    return httpx.post(
        url, content=text, params=params, headers=headers, trust_env=False, timeout=60
    )


@pytest.mark.parametrize(
    ("asked", "player", "judged"), [("", "我", 4), ("小王", "小王", 2), ("阿明", "我", 4)]
)
def test_it_reviews_a_player_whose_dice_are_known(server, asked, player, judged):
    answer = post(server, EVENING.replace("55???", "55234"), asked).json()
    assert (answer["players"], answer["player"]) == (["我", "小王"], player)
    assert answer["evening"]["judged"] == judged


def test_a_record_with_no_known_cup_has_nobody_to_review(server):
    answer = post(server, "game: dahua\nplayers: A, B, C\nA 4x4").json()
    assert (answer["players"], answer["player"]) == ([], None)


@pytest.mark.parametrize("language", _messages.LANGUAGES)
def test_the_screens_example_is_reviewed(server, language):
    example = _messages.part("page-record")["record.example"][language]
    assert post(server, example).json()["evening"]["judged"] == 3


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (EVENING.replace("共5个", "共2个"), "count_out_of_range", 8),
        ("", "no_play", 1),
        (sample("zuilu"), "no_choices_to_review", None),
    ],
    ids=["count", "empty", "zuilu"],
)
def test_a_refusal_has_its_line(server, text, code, line):
    answer = post(server, text)
    assert (answer.status_code, answer.json()["code"], answer.json()["line"]) == (400, code, line)


def test_its_size_is_limited(server):
    full = EVENING.encode().ljust(LARGEST_PASTE, b"\n")
    assert [post(server, text).status_code for text in (full, full + b"\n")] == [200, 413]


def test_another_site_cannot_use_it(server):
    assert post(server, EVENING, origin="http://localhost:1").status_code == 403


def test_it_counts_as_a_question(tmp_path):
    with running_server(tmp_path, advice_per_minute=1) as server:
        assert [post(server, "?").status_code for _ in range(2)] == [400, 429]


def test_an_evening_has_the_same_marks_however_it_is_typed_and_others_differ(server):
    def marks(text):
        return post(server, text).json()["evening"]["marks"]

    typed = "players: me, B, C\nme 13356\nme 4x3, B 5x3, C open\nC loses\n"
    retyped = "玩家：我、阿明、小王\n我 65331\n我四个三，阿明五个三，小王开\n小王输\n"
    assert marks(typed) == marks(retyped) != marks(typed.replace("13356", "13355"))
    assert marks(typed + "me 22446\nC 4x4, me 5x4")[:1] == marks(typed)


def test_it_gives_the_terminals_tells(server):
    record = "players: me, B, C\n" + "me 22446\nme 12x5, B open\nme loses\n" * 12
    players = post(server, record, path="/tells").json()["players"]
    found = {name: [tell["habit"] for tell in its["tells"]] for name, its in players}
    assert found == {name: [t.habit for t in its.tells] for name, its in tells(record).items()}
    assert "jumps" in found["me"]
    assert post(server, record, path="/tells", origin="http://other.test").status_code == 403
    assert post(server, "me: nonsense", path="/tells").status_code == 400
