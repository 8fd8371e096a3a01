"""The rules sheet's layout agrees with the referee, and links to rules are read with care."""

import random
from dataclasses import replace
from urllib.parse import urlencode, urlsplit

import pytest

from shaizhong import _messages
from shaizhong._server.page.reference import look_up
from shaizhong.games import GAMES, DaHua, parse_rules
from tests.mixes import random_rules
from tests.support.phone import get
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("links"), public_url="https://dice.test") as server:
        yield server


@pytest.mark.parametrize("game", GAMES)
def test_each_option_is_in_one_group_that_has_a_name(game):
    groups = look_up(f"sheet/{game}").groups
    grouped = [option for members in groups.values() for option in members]
    assert sorted(grouped) == sorted(parse_rules(game).options())
    assert all(f"group.{group}" in _messages.part("page-sheet") for group in groups if group)


def test_an_option_that_is_hidden_changes_no_move_and_no_count():
    rng, hidden = random.Random(1), set()
    for _ in range(150):
        rules, players = random_rules(rng)
        options = rules.options()
        for option, conditions in look_up("sheet/dahua").matters_if.items():
            if all(options[other] in values for other, values in conditions.items()):
                continue
            hidden.add(option)
            name = option.replace("-", "_")
            usual = replace(rules, **{name: getattr(parse_rules("dahua"), name)})
            seed = rng.random()
            assert a_round(rules, players, seed) == a_round(usual, players, seed), (option, rules)
    assert hidden == set(look_up("sheet/dahua").matters_if)


def a_round(rules, players, seed):
    """What could be done at each step of a random round, and how it ended."""
    rng = random.Random(seed)
    cups = [rng.sample(range(1, 7), dice) for dice in rules.dice_per_seat(players)]
    game = DaHua.deal([[min(die, rules.sides) for die in cup] for cup in cups], rules)
    offered = []
    while not game.over:
        seat = next(seat for seat in range(players) if game.legal_moves(seat))
        offered.append(list(game.legal_moves(seat)))
        game = game.apply(seat, rng.choice(offered[-1]))
    return offered, game.scores


def test_a_link_gives_back_the_rules_and_the_name(server):
    asked = {"game": "dahua", "rules": "夜店 opening=players+2", "name": "  A&B = 100% #周五+  "}
    named = get(f"{server.url}/page/house?{urlencode(asked)}").json()
    assert (named["rules"], named["name"]) == ("club opening=players+2", "A&B = 100% #周五+")
    assert named["url"].startswith("https://dice.test/house?")
    query = urlsplit(named["url"]).query
    assert get(f"{server.url}/page/house?{query}&from=a-chat-app").json() == named
    assert get(f"{server.url}/page/house/qr?{query}").headers["content-type"] == "image/svg+xml"


def test_a_link_that_is_cut_short_never_gives_other_rules(server):
    query = urlencode({"game": "dahua", "rules": "club reverse=yes dice=5", "name": "周"})
    for length in range(len(query) - len("%91%A8") + 1):
        answer = get(f"{server.url}/page/house?{query[:length]}")
        assert answer.status_code == 400 or answer.json()["rules"] == "club reverse=yes"


@pytest.mark.parametrize("route", ["house", "house/qr"])
@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("", "link_incomplete"),
        ("game=dahua&rules=dudo&name=%E5%91", "link_incomplete"),
        ("game=poker&rules=&name=A", "unknown_game"),
        ("game=dahua&rules=jokers%3D2&name=A", "unknown_option"),
        ("game=dahua&rules=exact%3Dyes&name=A", "option_needs"),
        ("game=dahua&rules=dudo+dice-left%3D5,1&name=A", "match_keeps_its_own_standing"),
        ("game=dahua&rules=dice%3D2,2&name=A", "same_dice_for_all"),
        ("game=dahua&rules=dudo&name=%E2%80%AEevil", "name_needed"),
        ("game=dahua&rules=dudo&name=+", "name_needed"),
        (f"game=dahua&rules=dudo&name={'a' * 25}", "name_too_long"),
        pytest.param(f"game={'a' * 30_000}&rules=&name=A", "too_long", id="long"),
    ],
)
def test_a_bad_link_is_refused_with_the_reason(server, route, query, code):
    answer = get(f"{server.url}/page/{route}?{query}")
    assert (answer.status_code, answer.json()["code"]) == (400, code)
