"""What every registered game must do, in every layer. A new game is tested with no change here."""

import json
import pickle
import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from shaizhong import _messages
from shaizhong._table import RoundView, part_for, round_view
from shaizhong.bots import BOTS, get_bot
from shaizhong.bots._internal import asking_order, default_move, play_out
from shaizhong.dice import roll
from shaizhong.errors import ShaizhongError
from shaizhong.games import GAMES, Action, Call, Game, OpenMany, Reversal, parse_rules, start_game
from shaizhong.games._internal import (
    GAME_TYPES,
    NamedMove,
    game_type,
    game_type_of,
    hidden_rolls,
    written_move,
)
from shaizhong.notation import Entry, Record, Round, replay, say, write_record
from shaizhong.notation._internal import Lineup, as_seen, read_move_in
from tests.mixes import random_round_rules
from tests.support.bench import Bench, as_sent
from tests.support.refusal import refused
from tests.support.terminal import printed, run

PEOPLE = "ABC"
SOME_MOVES = [
    *(move for kind in NamedMove.__subclasses__() for move in kind),
    *(Call(quantity, face) for quantity in (1, 4, 9) for face in (2, 6)),
    *(Reversal(9, 6), OpenMany(2), OpenMany(3)),
]
EVERY_PRESET = [
    (kind.name, f"{preset} turns=2" if "turns" in kind.rules_type().options() else preset)
    for kind in GAME_TYPES
    for preset in kind.rules_type.PRESETS
]
#: Da Hua's house rules together.
EVERY_PRESET += [
    ("dahua", "guangdong reverse=yes open-many=yes starter=winner opening=steps to-zhai=half+1"),
    ("dahua", "club lose=die exact=yes reverse=yes open-many=yes max-stake=2 starter=next"),
]
every_preset = pytest.mark.parametrize(("name", "preset"), EVERY_PRESET)
with_secrets = pytest.mark.parametrize(
    ("name", "preset"), [each for each in EVERY_PRESET if game_type(each[0]).has_secrets]
)


def random_play(rules, seed, players=3, starter=0):
    """The game at each step, with the entries that led to it."""
    rng = Random(seed)
    game, entries = start_game(rules, players, starter=starter, throw_for_order=True), ()
    for _ in range(5000):
        yield game, entries
        if game.over:
            return
        seat = next(iter(game.to_deal()), None)
        seat = rng.choice(game.actors) if seat is None else seat
        legal = game.legal_moves(seat)
        reversals = [move for move in legal if isinstance(move, Reversal)]
        move = rng.choice(
            [*legal[:3], *reversals[:1], *(m for m in legal if not isinstance(m, Call))]
        )
        count, sides = game.dice_to_roll(seat)
        dice = roll(count, rng, sides) if move is Action.ROLL else None
        entries += (Entry(seat, move, dice, for_order=game.phase() == "order"),)
        game = game.apply(seat, move, dice)
    raise AssertionError("the game does not end")


@every_preset
def test_the_referee_lists_exactly_what_it_accepts_and_the_game_ends(name, preset):
    for game, _ in random_play(parse_rules(name, preset), seed=1):
        assert pickle.loads(pickle.dumps(game)) == game
        assert hash(game) == hash(pickle.loads(pickle.dumps(game)))
        assert set(game.actors) == {seat for seat in range(3) if game.legal_moves(seat)}
        assert game.actors[: len(game.awaited)] == game.awaited
        assert sorted(asking_order(game)) == sorted(game.actors)
        assert bool(game.awaited) != game.over
        for seat in range(3):
            legal, accepted = game.legal_moves(seat), set()
            assert game.view(seat).legal_moves == legal
            for move in {*SOME_MOVES, *legal[:3]}:
                with suppress(ShaizhongError):
                    dice = (1,) * game.dice_to_roll(seat)[0] if move is Action.ROLL else None
                    game.apply(seat, move, dice)
                    accepted.add(move)
            assert accepted == set(legal) & {*SOME_MOVES, *legal[:3]}


@every_preset
def test_a_move_is_read_as_it_is_written_and_said(name, preset):
    for game, _ in random_play(parse_rules(name, preset), seed=2):
        for move in game.legal_moves(game.awaited[0]) if game.awaited else ():
            assert written_move(str(move)) == move
            for language in (*_messages.LANGUAGES, "pinyin") * isinstance(move, NamedMove):
                if move is not Action.ROLL:
                    assert read_move_in(game, say(move, language)) == move


@pytest.mark.parametrize("move", [*SOME_MOVES, Reversal(12, 6, True), OpenMany(11)], ids=str)
def test_the_messages_can_put_every_written_move_into_words(move):
    english, *chinese = (
        _messages.text("move.reversal", language, call=move) for language in _messages.LANGUAGES
    )
    assert english == f"{move} reverse"
    for words in chinese:
        assert not re.search("[a-z]", words)
        assert re.findall(r"\d+", words) == re.findall(r"\d+", english)


@every_preset
@pytest.mark.parametrize("reader", [None, 0])
def test_a_record_reads_back_wherever_it_stops(name, preset, reader):
    rules = parse_rules(name, preset)
    *_, (first, entries) = random_play(rules, seed=3)
    due = Lineup(rules, (*PEOPLE,)).after(first).round()
    for game, later in list(random_play(due.rules, seed=4, starter=due.starter))[1:]:
        rounds = Round(rules, (*PEOPLE,), entries), replace(due, entries=later)
        text = write_record(Record(tuple(as_seen(round_, reader) for round_ in rounds)))
        assert text.startswith("format: 3\n")
        read = replay(text)
        assert [each.scores for each in read.games] == [first.scores, game.scores]
        assert write_record(read.record) == text


def compare_with_other_secrets(rules, players, seed):
    """Play, and check each step against one with other hidden dice. Gives how many had any."""
    kind, names, compared = game_type_of(rules), tuple(map(str, range(players))), 0
    for game, entries in random_play(rules, seed, players):
        for reader in (None, 0):
            hidden = hidden_rolls(kind, rules, entries, reader)
            other = start_game(rules, players)
            for at, entry in enumerate(entries):
                dice = (2,) * len(entry.dice) if at in hidden else entry.dice
                other = other.apply(entry.seat, entry.move, dice)
            assert other.view(reader) == game.view(reader)
            seen = as_seen(Round(rules, names, entries), reader).entries
            assert not any(seen[at].dice for at in hidden)
            compared += bool(hidden)
    return compared


@with_secrets
def test_no_view_or_record_depends_on_dice_that_were_not_shown(name, preset):
    rules = parse_rules(name, preset)
    assert sum(compare_with_other_secrets(rules, 3, seed) for seed in range(5)) > 10


@pytest.mark.slow
def test_nor_does_any_under_any_mix_of_house_rules_at_any_stage_of_a_match():
    for seed in range(150):
        assert compare_with_other_secrets(*random_round_rules(Random(seed)), seed)


@with_secrets
def test_a_table_sends_nothing_that_depends_on_a_cup_until_it_lifts(name, preset):
    def sent_with(hidden):
        bench = Bench(PEOPLE, game=name, rules=preset, clock=30)
        bench.connect(*PEOPLE)
        bench.start("13356", hidden, "22445")
        sent = []
        for ending in (None, "end"):
            if ending:
                bench.send("A", ending)
            sent += [bench.view, bench.you("A"), bench.you("watcher")]
            sent += [bench.record("A"), bench.record(), as_sent(round_view(bench.table.round))]
        assert bench.you("B")["dice"] == list(map(int, hidden))
        return sent

    assert sent_with("23456") == sent_with("11166")


@with_secrets
def test_the_default_move_does_not_depend_on_the_seats_dice(name, preset):
    rules = parse_rules(name, preset)
    moves = set()
    for hand in ("23456", "11166", "44441", "55555"):
        game = start_game(rules, 3)
        for seat in game.to_deal():
            game = game.apply(seat, Action.ROLL, hand)
        moves.add(default_move(game.view(0)))
        assert moves <= set(game.legal_moves(0))
    assert len(moves) == 1


def test_the_library_page_shows_every_public_member_of_a_game():
    page = (Path(__file__).parents[1] / "docs" / "library.md").read_text(encoding="utf-8")
    section = page.partition("## One interface for all games")[2].partition("\n## ")[0]
    members = {name for name in (*dir(Game), *Game.__annotations__) if not name.startswith("_")}
    assert members - set(re.findall(r"`(\w+)[`(]", section)) == set()


def test_a_game_that_says_nothing_of_its_dice_hides_them():
    class Silent(Game, frozen=True):
        pass

    rolls = [Entry(seat, Action.ROLL, (1, 2, 3)) for seat in (0, 1, 0)]
    assert hidden_rolls(Silent, None, rolls, None) == {0, 1, 2}
    assert hidden_rolls(Silent, None, rolls, 0) == {1}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("bot", BOTS)
def test_every_bot_plays_it_to_the_end(name, bot):
    game = start_game(parse_rules(name), 3, throw_for_order=True)
    *_, (_, _, _, game) = play_out(game, [get_bot(bot)] * 3, Random(5))
    assert game.over


@every_preset
def test_an_evening_at_a_table_agrees_with_its_log_and_its_record(name, preset):
    bench = Bench("A", game=name, rules=preset, bots=["odds", "random"])
    for _ in range(3):
        bench.start()
        while bench.round["phase"] != "over":
            assert bench.reread() == bench.position
            if not bench.let_bots_move():
                bench.send("A", "move_on")
        view = round_view(bench.table.round, whole=True)
        assert type(view) is part_for(name).view_type is not RoundView
    for reader in (None, "A"):
        read = replay(bench.record(reader))
        assert {n: (s.won, s.lost) for n, s in read.totals.items()} == bench.tally(name)
        assert bench.record(reader).count("players:") == (1 if game_type(name).in_rounds else 3)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("language", _messages.LANGUAGES)
def test_the_terminal_plays_it_and_replays_what_it_saved(name, language, tmp_path):
    saved, kind = tmp_path / "game.txt", game_type(name)
    length = ("--rounds", 2) if kind.in_rounds else ("--rules", "turns=1")
    named = [str(move) for move in SOME_MOVES if isinstance(move, NamedMove)]
    typed = "\n".join(["help", "tally", "rules", *["3x2", *named] * 100])
    options = ("--seed", 1, "--save", saved, "--json", "--lang", language)
    played = json.loads(run("play", name, *length, *options, typed=typed).stdout)
    assert list(played["games"]) == [name]
    assert all(game.over for game in replay(saved.read_bytes()).games)
    assert json.loads(printed("replay", saved, "--json")) == played
    assert _messages.text(f"game.{name}", language) in printed("replay", saved, "--lang", language)


@pytest.mark.parametrize("language", _messages.LANGUAGES)
@pytest.mark.parametrize("name", GAMES)
def test_an_unreadable_line_is_answered_with_lines_that_the_game_accepts(name, language):
    head = f"game: {name}\nplayers: A, B\n"
    with refused("unreadable_line") as caught:
        replay(head + "what a night")
    roll_line, *moves = re.findall("[“「](A[ :].*?)[”」]", caught.value.message(language))
    lines = [roll_line, roll_line.replace("A", "B"), *moves] if moves else [roll_line]
    (round_,) = replay(head + "\n".join(lines)).record.rounds
    assert len(round_.entries) == len(lines)
