"""The card's words, and the bot that must do exactly what they say."""

import re
from fractions import Fraction
from math import floor
from random import Random

import pytest

from shaizhong import Action, Call, DaHua, DaHuaRules
from shaizhong.bots import arena, get_bot
from shaizhong.games import Match
from tests.mixes import random_play, random_rules
from tests.support.terminal import complaint, fields, printed

PRESETS = ("dahua", "club", "taiwan", "guangdong", "shenzhen", "joker", "dudo")
AMOUNT = r"(\d+(?:/\d+)?)(?: of [a-z ]+, rounded down(?:, (plus|less) 1)?)?"


def advice(players, rules, *flags):
    return fields("card", "--players", players, "--rules", rules, *flags)["advice"]


class Reader:
    """Somebody who has only the English sentences, and asks the referee what is legal."""

    def __init__(self, sentences):
        self.text = " ".join(sentences)

    def amount(self, before, dice):
        """The number after these words, which may be given as a part of some dice."""
        if not (found := re.search(before + AMOUNT, self.text)):
            return 0
        is_part = "/" in found[1] or "rounded" in found[0]
        number = floor(Fraction(found[1]) * dice) if is_part else int(found[1])
        return number + {"plus": 1, "less": -1, None: 0}[found[2]]

    def choose(self, view):
        if view.shaking:
            is_first = view.seat not in dict(view.straights) and "straight again once" in self.text
            again = view.dice is None or (is_first and Action.ROLL in view.legal_moves)
            return Action.ROLL if again else Action.KEEP
        assert "nly call or open" in self.text
        if view.seat != view.calling.turn:
            return None
        last, legal = view.calling.last, view.calling.legal_calls
        choices, zhai = self.choices(view)
        if last and all(self.spare(view, call) < 0 for call in [last, *choices, *zhai]):
            return Action.OPEN
        if not (choices := zhai or choices):
            return Action.OPEN if last else legal[0]
        most = max(self.spare(view, call) for call in choices)
        return [call for call in legal if call in choices and self.spare(view, call) == most][-1]

    def is_plain(self, view, call):
        has_wilds = "1s included" in self.text
        return has_wilds and (call.zhai or call.face == 1 or view.rules.palifico_round)

    def spare(self, view, call):
        unseen = sum(view.rules.dice_per_seat(view.players)) - len(view.dice)
        plain = r"; for [^,]+, (?:count no wilds and )?add "
        usual = r"dice of it, (?:1s included, )?plus "
        others = self.amount(plain if self.is_plain(view, call) else usual, unseen)
        callers = {seat for seat, move in view.history if getattr(move, "face", 0) == call.face}
        credit = self.amount("Believe people: add ", 0) * len(callers - {view.seat})
        return view.rules.count(view.dice, call) + others + credit - call.quantity

    def choices(self, view):
        dice, last = sum(view.rules.dice_per_seat(view.players)), view.calling.last
        least, lowest = min(self.amount("to at least ", dice), dice), {}
        for call in view.calling.legal_calls:
            if self.is_plain(view, call) or call.quantity >= least:
                lowest.setdefault((call.face, call.zhai), call)
        if view.rules.palifico_round or (last and self.is_plain(view, last)):
            return list(lowest.values()), []
        needed = self.amount("when you hold ", 0) or 99
        return [call for call in lowest.values() if not self.is_plain(view, call)], [
            call
            for call in lowest.values()
            if self.is_plain(view, call) and view.rules.count(view.dice, call) >= needed
            if self.spare(view, call) >= 0
        ]


def moves_compared(rules, players, rounds, rng):
    """The bot's moves wherever random play leads, each checked against the words."""
    reader, bot, made = Reader(advice(players, str(rules))), get_bot("card"), []
    match = Match.start(players, rules) if rules.lose == "die" else None
    for _ in range(rounds):
        if match and match.over:
            break
        game = start = match.next_round() if match else DaHua.start(players, rules)
        for *_, game in random_play(start, rng):
            for seat in game.actors[:2]:
                made.append(bot.choose(game.view(seat), rng))
                assert made[-1] == reader.choose(game.view(seat)), game
                assert made[-1] in game.legal_moves(seat) or seat not in game.awaited
        match = match and match.after(game)
    return made


@pytest.mark.parametrize("preset", [pytest.param(p, marks=pytest.mark.slow) for p in PRESETS])
def test_the_bot_does_what_each_presets_card_says(preset):
    rules, rng = DaHuaRules.parse(preset), Random(preset)
    made = [move for n in range(2, 9) for move in moves_compared(rules, n, 40 // n + 8, rng)]
    assert Action.OPEN in made
    assert len({move for move in made if isinstance(move, Call)}) > 30


@pytest.mark.slow
def test_the_bot_does_what_the_card_says_under_any_rules():
    rng = Random(1)
    for _ in range(80):
        rules, players = random_rules(rng)
        if players <= 8:
            moves_compared(rules, players, 4, rng)
            assert len(" ".join(advice(players, str(rules))).split()) <= 140


@pytest.mark.parametrize(
    ("dice", "calls", "move"),
    [
        ("13356", [], "7x3"),  # it jumps to the lowest quantity on the card
        ("23456", [Call(5, 4)], "7x4"),  # one caller is worth a die
        ("22346", [Call(7, 5)], "open"),  # 0 + 5 + 1 is short of seven, and so is every raise
        ("22246", [Call(7, 5)], "8x2"),  # the same doubt, but a raise is within the count
    ],
)
def test_some_moves_at_a_table_of_four_worked_by_hand(dice, calls, move):
    game = DaHua.deal([dice] * 4)
    for call in calls:
        game = game.apply(game.turn, call)
    assert str(get_bot("card").choose(game.view(game.turn), Random(0))) == move


@pytest.mark.parametrize("preset", PRESETS)
def test_every_card_is_short_and_has_its_own_tables_numbers(preset):
    cards = [advice(players, preset) for players in range(2, 9)]
    assert len(set(map(tuple, cards))) == 7
    for sentences in cards:
        assert [sentence.count(".") for sentence in sentences] == [1] * 7
        assert len(" ".join(sentences).split()) <= 140


@pytest.mark.parametrize("language", ["zh-Hans", "zh-Hant"])
@pytest.mark.parametrize(("players", "rules"), [(2, "dahua"), (5, "club"), (6, "dudo")])
def test_the_chinese_card_has_the_same_numbers(players, rules, language):
    def numbers(sentences):
        return [sorted(set(re.findall(r"[\d/]+", each)) - {"1"}) for each in sentences]

    assert numbers(advice(players, rules, "--lang", language)) == numbers(advice(players, rules))


def test_the_card_says_what_it_gains_and_whose_it_is():
    own, other = (fields("card", "--rules", rules) for rules in ("club", "club max-stake=2"))
    assert (own["players"], other["preset"], other["advice"]) == (4, "club", own["advice"])
    assert f"{100 * (1 - own['share_lost']):.0f}% (±" in own["note"]
    assert "simulated bar regulars" in own["note"]
    assert "nearest" not in own["note"]
    assert "nearest preset, club" in printed("card", "--rules", "club max-stake=2")
    assert fields("card", "--rules", "lose=die")["preset"] == "dudo"
    assert "nearest" not in printed("card", "--rules", "dudo dice-left=5,3,1")


@pytest.mark.parametrize("preset", PRESETS)
def test_a_gain_that_could_be_luck_is_called_so(preset):
    for players in range(2, 9):
        card = fields("card", "--players", players, "--rules", preset)
        gain, margin = map(int, re.search(r"(-?\d+)% \(±(\d+)", card["note"]).groups())
        assert gain >= 0
        assert ("no clear gain" in card["note"]) == (gain <= margin)
        assert card["ci95"][1] < 1 or "no clear gain" in card["note"]


@pytest.mark.parametrize("players", [0, 1, 9])
def test_a_table_with_no_card_is_refused(players):
    assert f"2 to 8 players, but not for {players}" in complaint("card", "--players", players)


@pytest.mark.slow
def test_the_card_beats_a_table_of_novices():
    standing, *_ = arena(["card", *["novice"] * 3], 800, seed=1, workers=1)
    assert standing.ci95[1] < 0.25
