"""Whatever can happen at a table is written down, and reads back the same."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from shaizhong import Action, ChuHongRules, DaHua, DaHuaRules, ShaizhongError, ZuiLuRules
from shaizhong.games import UNSEEN, start_game
from shaizhong.notation import Entry, Record, Round, read_record, replay, write_record
from tests.mixes import random_play, random_rules

NAMES = [
    *[
        "A",
        "小王",
        "Ana María",
        "a:b",
        "甲：乙",
        "x, y",
        "丙、丁",
        "#1",
        "＃2",
        "🎲",
        "👩‍👩‍👧",
        "❤️",
    ],
    *['"', 'say "hi"', "“curly”", "「角」", "O'Neil", "back\\slash", "<img src=x onerror=…>"],
    *["game", "Rules", "players:", "format", "void", "作废", "玩家", "rolls", "A rolls", "摇"],
    *["(auto)", "auto", "spoken", "for order", "open", "3x4", "13356", "?????", "ＷＩＤＥ", "ﬁ"],
    *[" padded ", "two  spaces", "\u200bhidden", "semi;colon", "مرحبا", "x" * 24],
]


def random_entries(game, rng):
    for seat, move, dice, after in random_play(game, rng):
        for_order = getattr(game, "ordering", False)
        yield Entry(seat, move, dice, auto=rng.random() < 0.1, for_order=for_order), after
        game = after


def dahua_round(rules, players, starter, rng):
    game, entries = DaHua.start(len(players), rules, starter=starter), []
    spoken = rng.random() < 0.2
    for entry, game in random_entries(game, rng):  # noqa: B020
        entries.append(entry)
        if spoken and not game.over and not game.view(None).shaking:
            seat, call = rng.randrange(len(players)), rng.choice(game.calling.legal_calls)
            entries.append(Entry(seat, call, spoken=True))
            rest = list(random_entries(game.heard(seat, call), rng))
            entries += [entry for entry, _ in rest]
            game = rest[-1][1]
            break
    if game.view(None).cups is None:
        last_rolls = {e.seat: at for at, e in enumerate(entries) if e.move is Action.ROLL}
        for seat, at in last_rolls.items():
            shown = game.result.ending == "straight" and game.result.loser == seat
            if not shown and rng.random() < 0.7:
                entries[at] = replace(entries[at], dice=UNSEEN)
    return Round(rules, players, tuple(entries), starter), game.result.loser


def random_table(rng):
    if rng.random() < 0.7:
        return random_rules(rng)
    turns, reading = rng.randint(1, 2), rng.choice(["modern", "manual"])
    chuhong = ChuHongRules(reading=reading, ante=rng.randint(1, 10), turns=turns)
    return rng.choice([ZuiLuRules(turns=turns), chuhong]), rng.randint(2, 4)


def random_record(rng):
    rounds, players, starter = [], (), 0
    for number in range(rng.randint(1, 6)):
        if number == 0 or rng.random() < 0.4:
            rules, seats = random_table(rng)
        if seats != len(players) or rng.random() < 0.2:
            players, starter = tuple(rng.sample(NAMES, seats)), rng.randrange(seats)
        if isinstance(rules, DaHuaRules):
            round_, loser = dahua_round(rules, players, starter, rng)
        else:
            game = start_game(rules, seats, throw_for_order=rng.random() < 0.5)
            round_, loser = Round(rules, players, tuple(e for e, _ in random_entries(game, rng))), 0
        if rng.random() < 0.15:
            round_ = replace(round_, entries=round_.entries[: rng.randint(1, 12)], void=True)
        else:
            starter = loser if rng.random() < 0.8 else rng.randrange(seats)
        rounds.append(round_)
    if rng.random() < 0.3:
        rounds[-1] = replace(rounds[-1], entries=rounds[-1].entries[: rng.randint(1, 12)])
    return Record(tuple(rounds))


def by_name(round_):
    """A round without its seat numbers, which a record does not keep."""
    rules, players, first = round_.rules.options(), round_.players, round_.starter
    if isinstance(round_.rules, DaHuaRules):
        rules["dice"] = dict(zip(players, round_.rules.dice_per_seat(len(players)), strict=True))
    entries = [
        (players[entry.seat], replace(entry, seat=0))
        for entry in round_.entries
        if entry.move is not Action.KEEP
    ]
    return rules, players[first:] + players[:first], entries, round_.void


def test_written_records_read_back_the_same():
    seen = Counter()
    for seed in range(600):
        record = random_record(Random(seed))
        text = write_record(record)
        again = replay(text.encode())
        assert list(map(by_name, again.record.rounds)) == list(map(by_name, record.rounds)), seed
        assert again.totals == replay(record).totals, seed
        assert write_record(again.record) == text, seed
        for mark in ("\nvoid", "(spoken)", "(auto)\n", " ?????\n", " for order\n", " fei", ": pi"):
            seen[mark] += mark in text
        for header in ("game", "rules", "players"):
            seen[header] += text.count(f"\n{header}: ") > 1
    assert min(seen.values()) > 20, seen


def test_an_abandoned_round_is_written_as_void_if_play_goes_on():
    rules, rng = DaHuaRules(), Random(1)
    whole, _ = dahua_round(rules, ("A", "B"), 0, rng)
    abandoned = replace(whole, entries=whole.entries[:3])
    record = Record((abandoned, whole, abandoned))
    again = replay(write_record(record))
    assert [round_.void for round_ in again.record.rounds] == [True, False, False]
    assert again.totals == replay(record).totals


def test_a_record_with_no_play_keeps_its_table():
    record = Record((Round(ChuHongRules(ante=3), ("A", "B"), ()),))
    assert read_record(write_record(record)) == record


def test_a_name_cannot_add_a_line():
    with pytest.raises(ShaizhongError, match="control character"):
        write_record(Record((Round(DaHuaRules(), ("A\nvoid", "B"), ()),)))
