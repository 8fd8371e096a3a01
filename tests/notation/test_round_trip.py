"""Whatever can happen at a table is written down, and reads back the same."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from shaizhong import Action, ChuHongRules, DaHua, DaHuaRules, ShaizhongError, ZuiLuRules
from shaizhong.games import Match, start_game
from shaizhong.games._internal import UNSEEN
from shaizhong.notation import Entry, Record, Round, replay, write_record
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
    *["me", "I", "我", "and", "Tom and Jess", "阿明和小王", "then", "lost", "结果"],
    *[" padded ", "two  spaces", "\u200bhidden", "semi;colon", "مرحبا", "x" * 24],
]
MARKS = [
    *["\nvoid", "(spoken)", "(auto)\n", " ?????\n", " for order\n", " fei", ": pi", " reverse"],
    *["reversal)", ": open 2", ": exact", "dice-left=", "\ncount ", " loses\n"],
]


def random_entries(game, rng):
    for seat, move, dice, after in random_play(game, rng):
        for_order = getattr(game, "ordering", False)
        yield Entry(seat, move, dice, auto=rng.random() < 0.1, for_order=for_order), after
        game = after


def called_aloud(game, rng):
    """Entries for the last calls of a round, and the round after them."""
    rules, is_crowd = game.rules, game.players > 2
    seats = rng.sample(
        range(game.players), rng.randint(1, 2) if rules.open_many and is_crowd else 1
    )
    entries, silent = [], game.calling
    for seat in seats:
        if not silent.legal_calls:
            break
        call = rng.choice(silent.legal_calls)
        reversals = rng.randint(0, 1) if rules.reverse and is_crowd else 0
        entries.append(Entry(seat, call, spoken=True, reversals=reversals))
        game, silent = game.heard(seat, call, reversals=reversals), silent.apply(silent.turn, call)
    return entries, game


def with_cups_forgotten(entries, game, rng):
    """Cups that were not shown go unseen. So may those that were, and the outcome is then told."""
    result, lifted = game.result, game.view(None).cups is not None
    if lifted and rng.random() < 0.7:
        return entries
    last_rolls = {e.seat: at for at, e in enumerate(entries) if e.move is Action.ROLL}
    for seat, at in last_rolls.items():
        shown = result.ending == "straight" and result.loser == seat
        if not shown and (seat == 0 or rng.random() < 0.7):
            known = entries[at].dice[: rng.randrange(len(entries[at].dice))] if lifted else ()
            entries[at] = replace(entries[at], dice=UNSEEN, known=known)
    if lifted:
        (count, loser), *earlier = [
            (duel.count, None) if duel.winner is None or rng.random() < 0.5 else (None, duel.loser)
            for duel in result.duels
        ]
        entries[-1] = replace(entries[-1], count=count, loser=loser, earlier=tuple(earlier))
    return entries


def dahua_round(start, players, rng):
    """A round as it is recorded, and the game as it really ended."""
    entries, spoken = [], rng.random() < 0.2
    for entry, game in random_entries(start, rng):
        entries.append(entry)
        if spoken and not game.over and not game.view(None).shaking:
            calls, game = called_aloud(game, rng)
            rest = list(random_entries(game, rng))
            entries += [*calls, *(entry for entry, _ in rest)]
            game = rest[-1][1]
            break
    round_ = Round(
        start.rules, players, tuple(with_cups_forgotten(entries, game, rng)), start.starter
    )
    assert replay(Record((round_,))).games[0].scores == game.scores
    return round_, game


def sometimes_void(round_, rng):
    if rng.random() < 0.15:
        return replace(round_, entries=round_.entries[: rng.randint(1, 12)], void=True)
    return round_


def match_rounds(match, players, rng):
    """The rounds of a match, which may be abandoned, and who would start the next match."""
    rounds = []
    while not match.over and (not rounds or rng.random() < (0.85 if sum(match.dice) < 9 else 0.5)):
        round_, game = dahua_round(match.next_round(), tuple(players[s] for s in match.seats), rng)
        rounds.append(sometimes_void(round_, rng))
        match = match if rounds[-1].void else match.after(game)
    return rounds, match.starter


def random_table(rng):
    if rng.random() < 0.1:
        return DaHuaRules.parse("dudo dice=2"), rng.randint(3, 4)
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
        if not isinstance(rules, DaHuaRules):
            game = start_game(rules, seats, throw_for_order=rng.random() < 0.5)
            entries = tuple(entry for entry, _ in random_entries(game, rng))
            played, due = [sometimes_void(Round(rules, players, entries), rng)], 0
        elif rules.lose == "die":
            played, due = match_rounds(Match.start(seats, rules, starter=starter), players, rng)
        else:
            round_, game = dahua_round(DaHua.start(seats, rules, starter=starter), players, rng)
            played, due = [sometimes_void(round_, rng)], game.next_round().starter
        if not played[-1].void:
            starter = due if rng.random() < 0.8 else rng.randrange(seats)
        rounds += played
    if len(rounds) > 1 and rng.random() < 0.4:
        del rounds[rng.randrange(len(rounds))]  # so some begin or go on in the middle of a match
    if rng.random() < 0.3:
        rounds[-1] = replace(rounds[-1], entries=rounds[-1].entries[: rng.randint(1, 12)])
    return Record(tuple(rounds))


def by_name(round_):
    """A round without its seat numbers, which a record does not keep."""
    rules, players, first = round_.rules.options(), round_.players, round_.starter
    if isinstance(round_.rules, DaHuaRules):
        rules["dice"] = dict(zip(players, round_.rules.full_cups(len(players)), strict=True))
        left = round_.rules.dice_per_seat(len(players))
        rules["dice-left"] = dict(zip(players, left, strict=True))
    entries = [
        (
            players[entry.seat],
            replace(entry, seat=0, loser=None, earlier=()),
            [
                (count, None if loser is None else players[loser])
                for count, loser in [(entry.count, entry.loser), *entry.earlier]
            ],
        )
        for entry in round_.entries
        if entry.move is not Action.KEEP
    ]
    return rules, players[first:] + players[:first], entries, round_.void


def checked_text(seed):
    record = random_record(Random(seed))
    text = write_record(record)
    again = replay(text.encode())
    assert list(map(by_name, again.record.rounds)) == list(map(by_name, record.rounds)), seed
    assert again.totals == replay(record).totals, seed
    assert write_record(again.record) == text, seed
    return text


def test_a_few_written_records_read_back_the_same():
    assert len({checked_text(seed) for seed in range(5)}) == 5


@pytest.mark.slow
def test_written_records_of_every_kind_read_back_the_same():
    seen = Counter()
    for text in map(checked_text, range(5, 600)):
        for mark in MARKS:
            seen[mark] += mark in text
        for header in ("game", "rules", "players"):
            seen[header] += text.count(f"\n{header}: ") > 1
    assert min(seen.values()) > 20, seen


def test_an_abandoned_round_is_written_as_void_if_play_goes_on():
    rules, rng = DaHuaRules(), Random(1)
    whole, _ = dahua_round(DaHua.start(2, rules), ("A", "B"), rng)
    abandoned = replace(whole, entries=whole.entries[:3])
    record = Record((abandoned, whole, abandoned))
    again = replay(write_record(record))
    assert [round_.void for round_ in again.record.rounds] == [True, False, False]
    assert again.totals == replay(record).totals


def test_a_record_with_no_play_keeps_its_table():
    record = Record((Round(ChuHongRules(ante=3), ("A", "B"), ()),))
    assert replay(write_record(record)).record == record


def test_a_name_cannot_add_a_line():
    with pytest.raises(ShaizhongError, match="control character"):
        write_record(Record((Round(DaHuaRules(), ("A\nvoid", "B"), ()),)))
