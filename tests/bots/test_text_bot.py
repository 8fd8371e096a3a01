"""Text agents: what they are told, how their replies are read, and their rounds in the arena."""

import asyncio
import re
import runpy
from collections import Counter
from pathlib import Path
from random import Random
from threading import Lock

import pytest
from msgspec.structs import replace

from shaizhong import Action, Call, DaHua, DaHuaRules
from shaizhong.bots import TextBot, TurnBot, arena, get_bot
from shaizhong.dice import roll
from shaizhong.games import Reversal
from shaizhong.notation import play, read_move, replay
from tests.mixes import random_play, random_round_rules
from tests.support.refusal import refused
from tests.support.terminal import complaint, fields, printed

LANGUAGES = ("en", "zh-Hans", "zh-Hant")
AFTER_3X3 = play(DaHua.deal(["13356", "23555"]), "3x3").view(1)


def listed(prompt):
    return re.split(", |、", re.search("(?:Legal moves: |合.的行.：)(.*)", prompt)[1])


def first_listed(prompt):
    return f"Let me think.\nMove: {listed(prompt)[0]}"


def scripted(*replies, **options):
    """A bot, and the list of the prompts that it is given."""
    prompts = []

    def answer(prompt):
        prompts.append(prompt)
        return replies[len(prompts) - 1]

    return TextBot(answer, **options), prompts


def positions(rounds):
    """Games in which somebody may call or challenge, each with such a seat."""
    rng = Random(3)
    for _ in range(rounds):
        rules, players = random_round_rules(rng)
        for *_, game in random_play(DaHua.start(players, rules), rng):
            if not game.over and not game.view(None).shaking:
                yield game, rng.choice(game.actors), rng


@pytest.mark.slow
def test_a_prompt_does_not_depend_on_the_other_cups():
    changed = 0
    for game, seat, rng in positions(40):
        bot, sides = TextBot(language=rng.choice(LANGUAGES)), game.rules.sides
        cups = [roll(len(cup), rng, sides) for cup in game.cups]
        with_own = [*cups[:seat], game.cups[seat], *cups[seat + 1 :]]
        prompt = bot.prompt(game.view(seat))
        assert bot.prompt(replace(game, cups=tuple(with_own)).view(seat)) == prompt
        changed += bot.prompt(replace(game, cups=tuple(cups)).view(seat)) != prompt
    assert changed > 50


@pytest.mark.slow
def test_a_prompt_offers_exactly_the_legal_moves_in_words_that_read_back():
    for game, seat, rng in positions(60):
        view = game.view(seat)
        prompt = TextBot(language=rng.choice(LANGUAGES)).prompt(view)
        most = re.search(r"(?:up to|最多到) (\d+)", prompt.rpartition("\n\n")[2])
        offered = set()
        for text in listed(prompt)[: None if seat == game.turn else -1]:
            offered.add(move := read_move(text, view.calling, seat=seat))
            if isinstance(move, Call):
                larger = range(move.quantity, int(most[1]) + 1)
                offered.update(replace(move, quantity=quantity) for quantity in larger)
        assert offered == set(view.legal_moves), prompt


def test_a_prompt_tells_the_round_from_the_seat():
    rules = "reverse=yes max-stake=2 dice=5,4,3"
    game = play(DaHua.deal(["13356", "2355", "146"], rules), "4x3 zhai", "6x2 reverse")
    assert isinstance(game.history[-1][1], Reversal)
    assert (
        "You (5 dice), Player 2 (4 dice), Player 3 (3 dice). That is 12 dice in all.\n"
        "Your dice: 1, 3, 3, 5, 6\nThis round so far:\n- You: 4x3 zhai\n"
        "- Player 2: 6x2 reverse fei\nPlay now goes against seat order.\nThe stake is 2.\n"
        "It is your turn."
    ) in TextBot().prompt(game.view(0))


def test_every_option_that_changes_play_changes_the_rules_in_the_prompt():
    def told(rules):
        view = DaHua.start(3, rules).view(0)
        return TextBot().prompt(view).partition("\n\n")[0]

    tried = set()
    for preset in ("guangdong", "dudo", "plain"):
        for option, usual in DaHuaRules.parse(preset).options().items():
            for value in set(map(str, DaHuaRules.choices(option))) - {usual}:
                try:
                    differs = told(f"{preset} {option}={value}") != told(preset)
                except ValueError:
                    continue
                tried |= {option} if differs else set()
    assert tried == set(DaHuaRules().options()) - {"dice"}
    assert "zhai call" not in told("dudo")


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("4x5", "4x5"),
        ("I have four 5s.", "4x5"),
        ("They said 3x3, and I could open.\n\nMove: 4x5", "4x5"),
        ("Move: open\nNo, wait.\nMove: four 5s", "4x5"),
        ("**Move:** `4x5 zhai`", "4x5 zhai"),
        ("### Final move:\n\n**4x5**\n\nTheir last move: 3x3", "4x5"),
        ("So I raise. Move: 4x5 because I hold three of them", "4x5"),
        ("Move: 4x5, zhai, since 1s could hurt", "4x5 zhai"),
        ("Move: open, 2 players cannot hold that", "open"),
        ("MOVE: 4x5 (1s are wild)", "4x5"),
        ("Not 3x4. <answer>\n4x5\n</answer> Move: open", "4x5"),
        ("<Answer>Move: open</Answer>", "open"),
        ("<think>Move: open</think>4x5", "4x5"),
        ('{"reason": "safe", "move": "4x5"}', "4x5"),
        ('{"move": "4x5", "reason": "open is bad"}', "4x5"),
        ("I have three 5s. That seems strong. I'll call four 5s.", "4x5"),
        ("我有三个五，不能开。\n行动：四个五斋。", "4x5 zhai"),
        ("所以行動：開", "open"),
        ("Move: 4x5\n\nWait, no. Move: open", "open"),
        ("Move: open.\nSo my final answer is: 4x5", "4x5"),
        ("Move: 4x5\n\n**Final decision:** open", "open"),
        ("行动：4个5\n不对，行动：开上一口", "open"),
        ("Move: 4x5\nWhy this move: open is worse.", "4x5"),
        ("Move: 4x5\nEnd your reply with a line that has “Move:” and one move.", "4x5"),
        ("Legal moves: 3x4, 3x5, open\nI pick 3x5.", "3x5"),
        ("Move: 4x5 (a bluff)", "4x5"),
        ("Move: open the last call", "open"),
        ("Move:\n```text\n4x5\n```", "4x5"),
        ("<thinking>Move: open</thinking>My move is 4x5.", "4x5"),
        (r"Hence $\boxed{4 \times 5}$", "4x5"),
        (r"Move: \boxed{\text{open}}", "open"),
    ],
)
def test_the_move_is_found_in_a_wordy_reply(reply, move):
    bot, _ = scripted(reply)
    assert (str(bot.choose(AFTER_3X3, Random(0))), bot.illegal) == (move, 0)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("", "one clear move"),
        (None, "one clear move"),
        ("4x5. Open.", "one clear move"),
        ("I have three 5s. Let me see what", "one clear move"),
        ("<think>Move: open", "one clear move"),
        pytest.param("<answer>move" * 20_000, "“move”", id="endless"),
        ("Move: 4x5 or 4x6", "4x5 or 4x6"),
        ("Move: 4x5, no wait, open", "one clear move"),
        ("Move: 3x4, 3x5, 3x6, open", "one clear move"),
        ("行动：3个4、3个5、开", "one clear move"),
        ("Move: I have three 5s, so 4x5", "one clear move"),
        ("Move: open?", "open?"),
        ("Move: do not open", "do not open"),
        ("Move: 3x2", "3x3"),
        ("Move: 99x2", "10"),
        ("Move: pass", "cannot pass"),
        ("Move: pi", "pi"),
        ("Move: roll", ""),
    ],
)
def test_a_bad_reply_is_asked_again_with_the_reason(reply, reason):
    bot, prompts = scripted(reply, "Move: 4x5")
    assert (bot.choose(AFTER_3X3, Random(0)), bot.illegal, bot.automatic) == (Call(4, 5), 1, 0)
    assert prompts[1].startswith(prompts[0])
    assert reason in prompts[1].partition("Your reply was refused.")[2]


def test_after_three_bad_replies_a_plain_move_is_made_whatever_the_dice():
    moves = set()
    for dice in ("23555", "66666"):
        bot, prompts = scripted("", "", "", language="zh-Hans")
        moves.add(bot.choose(play(DaHua.deal(["13356", dice]), "3x3").view(1), Random(0)))
        assert (len(prompts), bot.illegal, bot.automatic) == (3, 3, 1)
        assert not re.search("[a-z]", prompts[-1])
    assert moves == {Call(3, 4)}


def test_it_is_asked_out_of_turn_only_if_it_wants_to_be():
    view = play(DaHua.deal(["13356"] * 3), "9x2").view(2)
    bot, prompts = scripted()
    assert (bot.choose(view, Random(0)), prompts) == (None, [])
    bot, prompts = scripted("Move: pass", "Move: 10x2", "open", *"???", out_of_turn=True)
    assert [bot.choose(view, Random(0)) for _ in range(3)] == [None, Action.OPEN, None]
    assert "It is the turn of Player 3" in prompts[0]
    assert "may not play 10x2" in prompts[2]


def test_a_wrong_argument_is_refused_at_once():
    with refused("option_value"):
        TextBot(str, language="fr")
    with refused("option_value"):
        type("Agent", (TextBot,), {"language": "zh"})()
    with pytest.raises(TypeError):
        TextBot("a model's name")
    with pytest.raises(TypeError, match="async"):
        TextBot(asyncio.sleep)


class Lowest(TurnBot):
    def move(self, view, rng):
        assert view.seat == view.calling.turn
        assert not view.shaking
        return view.legal_moves[0]


class Mumbler(TextBot):
    """Every other turn, it needs all three attempts and fails."""

    made = 0

    def __init__(self):
        type(self).made += 1
        self.client, self.asked = Lock(), 0  # a lock cannot be copied

    def answer(self, prompt):
        self.asked += 1
        return first_listed(prompt) if self.asked % 4 == 0 else "Hmm."


def deals_in(record):
    """Each round's cups, whoever held them."""
    return [tuple(sorted(e.dice for e in round_.entries if e.dice)) for round_ in record.rounds]


@pytest.mark.parametrize("rules", ["guangdong open=anyone", "dudo dice=2"])
def test_a_turn_bot_is_asked_only_on_its_turn(rules):
    assert arena([Lowest, "bluffer", "bluffer"], 9, rules)[0].losses


def test_illegal_replies_are_counted_for_each_seat_and_marked_in_the_record(tmp_path):
    bot = Mumbler()
    one, odds, two = arena([bot, "odds", bot], 12, save=tmp_path / "a.txt")
    assert (one.illegal + two.illegal, odds.illegal) == (bot.illegal, 0)
    assert (one.illegal, two.illegal) == (3 * one.automatic, 3 * two.automatic)
    rounds = replay((tmp_path / "a.txt").read_bytes()).record.rounds
    marked = Counter(r.players[e.seat] for r in rounds for e in r.entries if e.auto)
    assert marked == {"Mumbler 1": one.automatic, "Mumbler 3": two.automatic}


def test_an_agent_named_by_its_class_is_made_once(monkeypatch):
    monkeypatch.setattr(Mumbler, "made", 0)
    arena([Mumbler, "odds"], 62, "plain dice=1 sides=2")
    assert Mumbler.made == 1


class Keeper(Lowest):
    def __init__(self):
        self.held = []

    def move(self, view, rng):
        if len(view.history) < 2:
            self.held.append(view.dice)
        return Action.OPEN if view.history else view.legal_moves[0]


def test_an_object_is_not_copied_and_never_holds_anothers_cup():
    one, two = Keeper(), Keeper()
    arena([one, two], 300, "dice=6")
    assert len(one.held) == len(two.held) == 300
    assert len(set(one.held) & set(two.held)) < 100
    arena([unused := Keeper(), "odds"], 2, workers=2)
    assert unused.held == []


def test_with_fresh_deals_each_round_counts_in_the_interval():
    class Reckless(TurnBot):
        def move(self, view, rng):
            return (view.calling.legal_calls or view.legal_moves)[-1]

    mine, _ = arena([Reckless(), "odds"], 40)
    assert mine.losses == 40
    assert mine.ci95 == pytest.approx((0.9124, 1), abs=1e-4)  # Wilson's, for 40 of 40


@pytest.mark.parametrize(
    "rules", ["guangdong", "dice=3,2,1 opening=any", "dudo dice=2", "dudo dice=2,1,3 reverse=yes"]
)
def test_a_saved_record_replays_to_the_standings(rules, tmp_path):
    path = tmp_path / "a.txt"
    command = ("arena", "odds", f"{__file__}:Mumbler", "odds", "--rounds", 7, "--rules", rules)
    seats = fields(*command, "--save", path)["seats"]
    assert [bool(seat["illegal"]) for seat in seats] == [False, True, False]
    (tally,) = fields("replay", path)["tallies"]
    for name, seat in zip(("odds 1", "Mumbler", "odds 3"), seats, strict=True):
        assert tally["totals"][name]["lost"] == round(7 * seat["mean_stake_lost"])
        assert tally["matches_won"][name] == (7 - seat["losses"]) * ("dudo" in rules)


def test_saved_rounds_are_fresh_deals(tmp_path):
    said = printed("arena", "odds", f"{__file__}:Mumbler", "--rounds", 2, "--save", tmp_path / "a")
    assert "Mumbler: illegal replies" in " ".join(said.split())
    arena(["odds", "odds"], 30, save=tmp_path / "b")
    assert len(set(deals_in(replay((tmp_path / "b").read_bytes()).record))) == 30


@pytest.mark.slow
def test_workers_save_the_same_record(tmp_path):
    for workers in (1, 2):
        arena(["odds", "novice"], 301, workers=workers, save=tmp_path / str(workers))
    assert (tmp_path / "1").read_text("utf-8") == (tmp_path / "2").read_text("utf-8")


@pytest.mark.parametrize("rules", ["dahua", "dudo"])
@pytest.mark.parametrize("error", [KeyboardInterrupt, ConnectionError])
def test_finished_rounds_are_kept_when_the_run_is_cut_short(rules, error, tmp_path):
    rounds_begun = []

    def answer(prompt):
        if "- You:" not in prompt:
            rounds_begun.append(prompt)
        if len(rounds_begun) == 4:
            raise error
        return first_listed(prompt)

    with pytest.raises((KeyboardInterrupt, ValueError)):
        arena([TextBot(answer), "odds"], 100, rules, save=tmp_path / "a.txt")
    assert [game.over for game in replay((tmp_path / "a.txt").read_bytes()).games] == [True] * 3


def test_no_file_is_overwritten(tmp_path):
    (old := tmp_path / "old.txt").write_text("mine")
    command = ("arena", "odds", "odds", "--rounds", 2, "--save")
    assert "already exists" in complaint(*command, old)
    assert old.read_text() == "mine"
    assert "already exists" in complaint(*command, tmp_path / "a", "--out", tmp_path / "a")
    assert "Cannot write" in complaint(*command, tmp_path / "nowhere" / "a.txt")


class Named(Mumbler):
    name = "model: 7b"


def test_an_agent_has_its_name_however_it_is_given(tmp_path):
    standings = arena([Named, f"{__file__}:Named"], 2, save=tmp_path / "a.txt")
    assert [standing.bot for standing in standings] == [Named.name] * 2
    assert list(replay((tmp_path / "a.txt").read_bytes()).totals) == ["model: 7b 1", "model: 7b 2"]


def test_any_names_are_told_apart_in_the_record(tmp_path):
    names = ["org/model: v1, #2", "x" * 40 + "a", "x" * 40 + "b", "void"]
    bots = [*(TextBot(first_listed, name=name) for name in names), get_bot("odds")]
    arena(bots, 2, save=tmp_path / "a.txt")
    totals = replay((tmp_path / "a.txt").read_bytes()).totals
    assert list(totals) == [names[0], "x" * 21 + " 2", "x" * 21 + " 3", "void", "OddsBot"]


@pytest.mark.slow
def test_the_example_plays_saves_and_reviews(tmp_path, capsys):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "text_agent.py"))
    example["play_and_review"](Mumbler().answer, path := tmp_path / "rounds.txt", 6)
    said = capsys.readouterr().out
    automatic, judged = map(int, re.search(r"moves: (\d+).\nMoves judged: (\d+)", said).groups())
    reviewed = fields("review", path, "--player", "agent", "--solves", 0)
    assert (len(reviewed["skipped"]), len(reviewed["moves"])) == (automatic, judged)
    assert min(automatic, judged) > 0
    assert fields("tells", path)["players"]["agent"]["rounds"] == 6
