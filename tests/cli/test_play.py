"""``shaizhong play``, with its moves piped in."""

import re

import pytest

from shaizhong.bots import BOTS
from shaizhong.games import DaHuaRules
from tests.support.terminal import complaint, fields, printed

TWO_PEOPLE = ("play", "dahua", "--name", "A", "--name", "B", "--seed", 1)
# Whichever of these comes up when a script is asked, one of the next few is legal.
ANY_TURN = "open\n8x1\n8x2\n" * 30


def test_a_round_against_a_bot_shows_only_your_dice_until_the_open():
    shown = printed("play", "dahua", "--seed", 1, "--rounds", 1, typed="10x1\n")
    before, _, after = shown.partition("You> 10x1")
    assert "Your dice: 4 3 6 1 2" in before
    assert before.count("●") == 4 + 3 + 6 + 1 + 2
    assert "You called ten 1s. Bot 1 opened. The count was 3. You lost 1." in after


@pytest.mark.parametrize(
    ("language", "typed", "said"),
    [
        ("en", "three 3s\nsi ge wu zhai\nopen", "B called four 5s zhai. A opened."),
        ("zh-Hans", "三个三\n4个5斋\n开", "B 叫四个五斋，A 开。"),
        ("zh-Hant", "三個三\n４個５齋\n開！", "B 叫四個五齋，A 開。"),
    ],
)
def test_people_play_in_their_language(language, typed, said):
    assert said in printed(*TWO_PEOPLE, "--lang", language, typed=typed)


def test_a_refused_move_gives_the_reason_and_asks_again():
    shown = printed(*TWO_PEOPLE, typed=f"open\n3x5\n3x4\nwhat\x1b[2J\n{'3' * 5000}\n4x2\nopen\n")
    assert "Nobody can open before the first call." in shown
    assert "3x4 does not beat 3x5. Lowest legal calls: 3x6, 3x6 zhai." in shown
    assert "Cannot read “what\ufffd[2J”" in shown
    assert "limit of 200" in shown
    assert "B called four 2s. A opened." in shown
    assert "\x1b" not in shown


def test_the_lowest_calls_say_when_a_wild_one_needs_the_word():
    shown = printed(*TWO_PEOPLE, "--rules", "shenzhen", typed="2x4 zhai\n2x2\n")
    assert shown.count("2x5 zhai, 4x2. A wild call must say fei.") == 2
    assert "must say" not in printed(*TWO_PEOPLE, typed="3x4 zhai\n2x2\n")


def test_a_person_cuts_in_by_name():
    shown = printed(*TWO_PEOPLE, "--name", "C", typed="4x3\nC: 5x3\nC: 开\n")
    assert "C is out of turn: it is B’s move." in shown
    assert "A called four 3s. C opened." in shown


def test_a_pi_given_up_keeps_the_cups_down_in_the_record_too(tmp_path):
    path = tmp_path / "record.txt"
    typed = "3x3\npi\npi\ngive up\n"
    result = fields(*TWO_PEOPLE, "--rules", "max-stake=4", "--save", path, typed=typed)
    duel = {"loser": "B", "stake": 2, "count": None}
    assert result["rounds"] == [duel | {"duels": [duel | {"winner": "A"}]}]
    assert re.findall("rolls (.*)", path.read_text("utf-8")) == ["?????"] * 2


@pytest.mark.parametrize("game", ["dahua", "zuilu", "chuhong"])
@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
def test_requests_are_answered_and_quit_stops(game, language):
    args = ("play", game, "--seed", 1, "--lang", language)
    plain = printed(*args, typed="退出\n")
    asked = printed(*args, typed="help\ntally\n规则\nquit\nroll\n3x3\n")
    assert asked.count("●") == plain.count("●")
    assert len(asked.splitlines()) >= len(plain.splitlines()) + 9
    assert ("opening=players+1" if game == "dahua" else "turns=10") in asked


@pytest.mark.parametrize("rules", [*DaHuaRules.PRESETS, "club dice=5,5,5,5"])
def test_the_saved_record_replays_to_the_same_result(rules, tmp_path):
    path = tmp_path / "record.txt"
    args = ("play", "dahua", "--rules", rules, "--bots", 3, "--bot", "odds", "--bot", "random")
    result = fields(*args, "--seed", 5, "--rounds", 6, "--save", path, typed=ANY_TURN)
    assert len(result["rounds"]) == 6
    assert fields("replay", path) == result


@pytest.mark.parametrize("bot", BOTS)
def test_every_bot_takes_a_seat(bot):
    args = ("play", "dahua", "--bots", 2, "--bot", bot, "--seed", 2, "--rounds", 2)
    assert len(fields(*args, typed=ANY_TURN)["rounds"]) == 2


@pytest.mark.parametrize(
    ("game", "rules"), [("zuilu", "turns=2"), ("chuhong", "turns=2"), ("除紅", "manual turns=2")]
)
def test_an_old_game_is_played_to_its_end(game, rules, tmp_path):
    path = tmp_path / "record.txt"
    args = ("play", game, "--rules", rules, "--bots", 2, "--seed", 3)
    shown = printed(*args, "--save", path, typed="3x3\nroll\n掷\n" + "\n" * 50)
    assert "Turn 2 of 2" in shown
    assert "The game is over." in shown
    assert "The game is over." in printed("replay", path)
    assert fields("replay", path) == fields(*args, typed="\n" * 50)


def test_a_seed_fixes_the_dice_and_no_seed_does_not():
    def first_dice(*seed):
        return re.search("Your dice: (.*)", printed("play", "dahua", *seed, typed=""))[1]

    assert len({first_dice("--seed", 7) for _ in range(3)}) == 1
    assert len({first_dice() for _ in range(5)}) > 1


def test_save_never_overwrites(tmp_path):
    path = tmp_path / "last-night.txt"
    path.write_text("precious")
    assert "already exists" in complaint("play", "dahua", "--save", path)
    assert path.read_text() == "precious"
    assert "Cannot write" in complaint("play", "dahua", "--save", tmp_path / "no" / "folder.txt")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("dahua --bot genius", "no bot “genius”"),
        ("dahua --bots 1 --bot odds --bot odds", "--bots is 1"),
        ("dahua --name A --name a", "Two players"),
        ("dahua --name A --name B --bots 11", "not 13"),
        ("zuilu --rounds 3", "turns=5"),
    ],
)
def test_a_table_that_cannot_be_seated(args, cause):
    assert cause in complaint("play", *args.split())


@pytest.mark.parametrize("cut_in", ["小李: open", "小李 opens", "小李开"])
def test_a_name_needs_no_colon_as_in_a_record(cut_in):
    people = ("--name", "A", "--name", "四", "--name", "小李")
    result = fields("play", "dahua", *people, "--seed", 1, typed=f"四个三\n{cut_in}\n")
    duel = {"loser": "小李", "stake": 1, "count": 7}
    assert result["rounds"] == [duel | {"duels": [duel | {"winner": "A"}]}]
