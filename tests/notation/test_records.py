"""Reading records: the samples, the ways that people save them, and the refusals."""

import re
from pathlib import Path

import pytest

from shaizhong import ShaizhongError
from shaizhong.games._internal import UNSEEN
from shaizhong.notation import replay, write_record

RECORDS = Path(__file__).parents[1] / "data" / "records"

# Each player's (won, lost); then each round's (loser, stake, count), or the pot.
RESULTS = {
    "chuhong-manual": ({"A": (2, 1), "B": (5, 4)}, 18),
    "chuhong-modern": ({"A": (3, 1), "B": (2, 5)}, 21),
    "dudo": ({"A": (1, 0), "B": (0, 0), "C": (0, 1)}, [(2, 1, 6), (None, 0, 5)]),
    "ones-end-wilds": ({"小王": (1, 0), "小李": (0, 1), "Ana": (1, 1)}, [(1, 1, 3), (2, 1, 6)]),
    "pi-and-five-bonus": ({"A": (5, 0), "B": (0, 5)}, [(1, 4, 7), (1, 1, None)]),
    "real-evening": (
        {"我": (1, 1), "阿明": (1, 1), "小王": (1, 1)},
        [(0, 1, 5), (1, 1, None), (2, 1, 7)],
    ),
    "reverse-and-open-many": ({"A": (3, 1), "B": (1, 2), "C": (0, 1)}, [(1, 2, 5), (2, 1, 5)]),
    "standard-example": ({"A": (0, 1), "B": (1, 0)}, [(0, 1, 4)]),
    "third-straight": ({"A": (0, 1), "B": (1, 1)}, [(1, 1, None), (0, 1, 4)]),
    "zhai-and-fei": ({"A": (2, 0), "B": (0, 2)}, [(1, 1, 3), (1, 1, 6)]),
    "zuilu": ({"A": (5, 2), "B": (3, 3)}, None),
}
REFUSALS = {"refused-loop": (10, "below_own_kind"), "refused-low-opening": (7, "below_opening")}

HEAD = "game: dahua\nplayers: A, B\n"
ROLLS = "A rolls 13356\nB rolls 23555\n"
A_LOSES = ROLLS + "A: 5x3\nB: open\n"


def sample(name):
    return (RECORDS / f"{name}.txt").read_text(encoding="utf-8")


def totals(source):
    return {name: (score.won, score.lost) for name, score in replay(source).totals.items()}


def refusal(source, **limits):
    with pytest.raises(ShaizhongError) as caught:
        replay(source, **limits)
    assert all(caught.value.message(language) for language in ("en", "zh-Hans", "zh-Hant"))
    return caught.value.line, caught.value.code


def test_every_sample_has_an_expected_result():
    assert {path.stem for path in RECORDS.iterdir()} == {*RESULTS, *REFUSALS, "honghei"}


@pytest.mark.parametrize("name", RESULTS)
def test_sample(name):
    expected, detail = RESULTS[name]
    games = replay(sample(name)).games
    assert totals(sample(name)) == expected
    if isinstance(detail, list):
        assert [(g.result.loser, g.result.stake, g.result.count) for g in games] == detail
    else:
        assert [game.view(None).pot for game in games] == [detail]
    record = replay(sample(name)).record
    assert replay(write_record(record)).record == record


@pytest.mark.parametrize("name", REFUSALS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_refused_sample(name, encoding):
    assert refusal(sample(name).replace("\n", "\r\n").encode(encoding)) == REFUSALS[name]


def dice_as(spell):
    def respell(match):
        return f"rolls {spell(match[1].replace(' ', ''))}"

    return lambda text: re.sub(r"rolls ([1-6 ]*[1-6])", respell, text)


def translated(old, new):
    return lambda text: text.translate(str.maketrans(old, new))


HABITS = {
    **{
        encoding: lambda text, encoding=encoding: text.encode(encoding)
        for encoding in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"]
    },
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "blank lines": lambda text: text.replace("\n", "\n \t\n\n"),
    "indented": lambda text: text.replace("\n", " \n\t"),
    "tabs": translated(" ", "\t"),
    "wide spaces": translated(" ", "\u3000"),
    "no-break spaces": translated(" ", "\xa0"),
    "full width": translated("0123456789:,#", "０１２３４５６７８９：，＃"),
    "enumeration commas": lambda text: text.replace(", ", "、"),
    "no space after colons": lambda text: text.replace(": ", ":"),
    "space before colons": lambda text: text.replace(": ", " : "),
    "keyword case": lambda text: re.sub("game|rules|players|rolls", lambda m: m[0].upper(), text),
    "value case": lambda text: re.sub("(?m)^(game|rules):.*", lambda m: m[0].title(), text),
    "name case": lambda text: re.sub("(?m)^[AB] ", lambda m: m[0].lower(), text),
    "dice with commas": dice_as(",".join),
    "dice with enumeration commas": dice_as("、".join),
    "dice as pictures": dice_as(translated("123456", "⚀⚁⚂⚃⚄⚅")),
    "title": lambda text: f"Friday at Ana's: 大话骰, round 1\n{text}",
    "title like a header": lambda text: f"Game: the big one\n\n{text}",
    "format": lambda text: f"Format: 1\n{text}",
    "header order": lambda text: re.sub(r"(game: .*\n)((?:.*\n)*players: .*\n)", r"\2\1", text),
    "chinese keywords": lambda text: (
        text.replace("game:", "游戏：").replace("players:", "玩家：").replace(" rolls ", "摇出")
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_record_reads_the_same_however_it_was_saved(habit):
    changed = 0
    for name in RESULTS:
        clean = sample(name)
        changed += HABITS[habit](clean) != clean
        assert replay(HABITS[habit](clean)).record == replay(clean).record, name
    assert changed


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp950", ["小陳", "阿華"]),
        ("gbk", ["小陈", "阿华"]),
        ("gbk", ["我", "me"]),
        ("gbk", ["阿豪", "Bo"]),
        ("cp1252", ["José", "Zoë"]),
        ("cp1252", ["Søren", "Müller"]),
        # Each of these looks less garbled as Windows-1252.
        ("utf-8", ["猫猫", "Lan"]),
        ("utf-8", ["★☆♪", "Даша"]),
    ],
)
def test_few_letters_are_enough_to_tell_the_encoding(encoding, names):
    text = (HEAD + A_LOSES).replace("A", names[0]).replace("B", names[1])
    assert list(totals(text.encode(encoding))) == names


@pytest.mark.parametrize("encoding", ["cp950", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_one_line_is_enough_to_tell_the_encoding(encoding):
    line = "大劉三個四，欣怡開，欣怡喝"
    assert totals(line.encode(encoding)) == {"大劉": (1, 0), "欣怡": (0, 1)}


@pytest.mark.parametrize("name", ["Troll", "Spring Rolls", "Rule", "void", "O'Neil", "老 王", "7"])
def test_an_awkward_name_needs_no_quotes_where_it_is_clear(name):
    assert totals((HEAD + A_LOSES).replace("A", name)) == {name: (0, 1), "B": (1, 0)}


@pytest.mark.parametrize("quoted", ['"a, #1: b"', "“a, #1: b”", "「a, #1: b」"])
def test_a_quoted_name_may_hold_anything(quoted):
    assert totals((HEAD + A_LOSES).replace("A", quoted))["a, #1: b"] == (0, 1)


@pytest.mark.parametrize("name", [name for name in RESULTS if name != "real-evening"])
def test_a_record_may_stop_anywhere(name):
    lines = sample(name).splitlines()
    first = next(at for at, line in enumerate(lines) if line.startswith("players"))
    for end in range(first + 1, len(lines) + 1):
        rounds = replay("\n".join(lines[:end])).record.rounds
        assert sum(len(round_.entries) for round_ in rounds) == sum(
            map(bool, lines[first + 1 : end])
        )


def test_a_void_round_counts_for_nothing_and_keeps_its_starter():
    text = HEAD + ROLLS + "A: 3x3\nB: 9x3\nA: open\nvoid\n" + A_LOSES
    assert totals(text) == {"A": (0, 1), "B": (1, 0)}


def test_a_spoken_round_has_only_its_last_call():
    text = "game: dahua\nrules: open=next\nplayers: A, B, C\n" + ROLLS + "C rolls 22446\n"
    assert totals(text + "B: 9x3 (spoken)\nA: open") == {"A": (1, 0), "B": (0, 1), "C": (0, 0)}


def test_unseen_dice_and_automatic_moves():
    text = (
        HEAD
        + "rules: max-stake=2\nA rolls 13356\nB rolls ？？？？？\nA: 3x3\nB: pi (auto)\nA: 投降"
    )
    entries = replay(text).record.rounds[0].entries
    assert (entries[1].dice, [entry.auto for entry in entries].index(True)) == (UNSEEN, 3)
    assert totals(text) == {"A": (0, 1), "B": (1, 0)}


@pytest.mark.parametrize("first", ["C: 9x6\nA: open", "A: 4x6\nC: 9x6\nA: open"])
def test_after_new_players_the_first_named_or_the_last_loser_starts(first):
    text = HEAD + A_LOSES + "players: C, B, A\nC rolls 22446\n" + ROLLS + first
    assert totals(text) == {"A": (1, 1), "B": (1, 0), "C": (0, 1)}


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        ("", 1, "no_play"),
        ("Friday 13\nWhat a night!", 1, "no_play"),
        (ROLLS + HEAD, 3, "header_in_round"),
        ("game: dahua\n\nA rolls 13356", 3, "no_players_line"),
        ("game: zuilu\n\n" + ROLLS, 3, "no_players_line"),
        ("game: poker\nplayers: A, B\n" + ROLLS, 1, "unknown_game"),
        ("format: 4\n" + HEAD, 1, "newer_record_format"),
        ("format: new\n" + HEAD, 1, "unreadable_format"),
        ("game: dahua\nrules: fei=maybe\nplayers: A, B", 2, "option_value"),
        ("game: dahua\nplayers: A\n", 2, "player_count"),
        ("game: dahua\nplayers: A, a\n", 2, "player_twice"),
        (f"game: dahua\nplayers: A, {'B' * 25}\n", 2, "player_name_too_long"),
        ("game: dahua\nplayers: A, B\x1b[2J\n", 2, "player_name_unprintable"),
        (HEAD + "C rolls 13356", 3, "unknown_player"),
        (HEAD + "what a night", 3, "unreadable_line"),
        (HEAD + "A rolls 1335", 3, "dice_count"),
        (HEAD + "A rolls 13357", 3, "no_such_face"),
        (HEAD + ROLLS + "A rolls 13356", 5, "no_reshake"),
        (HEAD + "rules: club\n" + ROLLS + "A rolls 13356", 6, "not_a_straight"),
        (HEAD + ROLLS + "B: 3x3", 5, "not_their_turn"),
        (HEAD + ROLLS + "A: 3x3\nA: open", 6, "own_call"),
        (HEAD + ROLLS + "A: 3x3\n" + ROLLS, 6, "rolls_in_round"),
        (HEAD + ROLLS + "A: 3x3\nrules: club", 6, "header_in_round"),
        (HEAD + ROLLS + "A: " + "3" * 5000, 5, "too_long"),
        (HEAD + A_LOSES + "A: 6x3", 7, "move_after_round"),
        (HEAD + A_LOSES + "A: 6x3\n" + ROLLS, 7, "move_after_round"),
        (HEAD + A_LOSES + "B: 6x3", 7, "move_after_round"),
        (HEAD + A_LOSES + "A: open", 7, "move_after_round"),
        (HEAD + A_LOSES + ROLLS + "B: 3x3", 9, "not_their_turn"),
        (HEAD + A_LOSES.replace("23555", "?????") + ROLLS, 7, "outcome_missing"),
        (HEAD + "void", 3, "nothing_to_void"),
        ("game: zuilu\nplayers: A, B\nB rolls 12346", 3, "not_their_turn"),
        ("game: zuilu\nplayers: A, B\nA: 3x3", 3, "only_throws"),
        (
            "game: zuilu\nplayers: A, B\nA rolls 12346\nplayers: A, C\nA rolls 1",
            4,
            "header_in_game",
        ),
        (
            "game: zuilu\nrules: turns=1\nplayers: A, B\n" + "A rolls 12346\nB rolls 12346\n" * 2,
            6,
            "game_over",
        ),
        ("game: chuhong\nrules: ante=1\nplayers: A, B\nA rolls 4444\nB rolls 4444", 5, "game_over"),
        (HEAD.encode() + b"\x81\xff\x8d\n\n", None, "not_text"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_refusal_names_its_line_and_cause(text, line, code):
    assert refusal(text) == (line, code)


def test_limits_can_be_raised():
    assert refusal(b"#" * 10_000_001) == (None, "record_too_large")
    assert refusal(HEAD + "#开开", max_bytes=len(HEAD) + 6) == (None, "record_too_large")
    assert len(replay(f"game: dahua\nplayers: A, {'B' * 25}", max_name=25).totals) == 2


@pytest.mark.parametrize(
    "text",
    [
        HEAD + ROLLS + "A 5x3\nB open",
        HEAD + ROLLS + "A calls five 3s\nB opens.  # too many",
        HEAD + ROLLS + "A五个三\nb 开 (auto)",
        HEAD + "Round 1\n" + A_LOSES + "-----\n\n== 第 二 局 ==\nROUND 3:",
        "game: dahua\nplayers: A and B\n" + A_LOSES,
        "game: dahua\nplayers: A vs B\n" + A_LOSES,
    ],
)
def test_notes_taken_in_a_hurry(text):
    assert totals(text) == {"A": (0, 1), "B": (1, 0)}


def test_without_a_colon_the_longest_whole_name_is_meant():
    head = "game: dahua\nplayers: P, P 1, P2\nP rolls 11111\nP 1 rolls 11111\nP2 rolls 11111\n"
    *_, first, second, third = replay(head + "P 4 2\nP 1 4 3\nP2 44").record.rounds[0].entries
    assert [(e.seat, str(e.move)) for e in (first, second, third)] == [
        (0, "4x2"),
        (1, "4x3"),
        (2, "4x4"),
    ]
    assert refusal(head + "P44") == (6, "unreadable_line")
    assert refusal(head + "P went home") == (6, "unreadable_line")


@pytest.mark.parametrize("name", ['"Round 1 #2"', "Round 1", '"--"'])
def test_a_player_is_never_taken_for_a_heading(name):
    text = (HEAD + A_LOSES).replace("A", name)
    assert totals(text) == {name.strip('"'): (0, 1), "B": (1, 0)}
