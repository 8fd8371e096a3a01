"""Scores in the terminal say what they count, and why a throw paid what it did."""

from tests.support.terminal import complaint, fields, printed

TWO_GAMES = """game: zuilu
players: Ann, Bo
Ann rolls 22266
game: chuhong
players: ANN, Cy
ANN rolls 4444
Cy rolls 4123
game: chuhong
ANN rolls 4444
void
"""


def rows(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def chu_hong(rules, *throws):
    return "\n".join(["game: chuhong", f"rules: {rules}", "players: A, B", *throws])


def test_replay_keeps_cups_and_stakes_apart():
    result = fields("replay", "-", typed=TWO_GAMES)
    assert result["games"] == {
        "zuilu": {"Ann": {"won": 0, "lost": 2}, "Bo": {"won": 0, "lost": 0}},
        "chuhong": {"Ann": {"won": 6, "lost": 0}, "Cy": {"won": 0, "lost": 3}},
    }
    assert result["totals"]["Ann"] == {"won": 6, "lost": 2}
    assert rows(printed("replay", "-", typed=TWO_GAMES))[-8:] == [
        *("Tally: Zui Lü", "Player Won Lost", "Ann 0 2", "Bo 0 0"),
        *("Tally: Chu Hong", "Player Won Lost Ante Net", "Ann 6 0 10 -4", "Cy 0 3 10 -13"),
    ]


def test_the_net_in_play_counts_the_ante_before_any_throw():
    shown = rows(printed("play", "chuhong", "--name", "A", "--name", "B", typed="tally\n"))
    assert shown.count("A 0 0 10 -10") == 2


def test_a_payout_changed_by_a_mark_is_explained():
    story = printed("replay", "-", typed=chu_hong("manual", "A rolls 4136", "B rolls 2255"))
    assert "Contest (sum 10): 撮十兒" in story
    assert "Answering a mark makes it 3 instead of 2. B won 3." in story
    assert "2 instead of 1. Loses 2." in printed(
        "score", "chuhong", "1145", "--rules", "manual", "--mark", 9
    )
    assert "instead" not in printed("score", "chuhong", "4444", "--rules", "manual", "--mark", 9)


def test_a_win_cut_short_by_the_pot_is_explained():
    story = printed("replay", "-", typed=chu_hong("ante=1", "A rolls 4444"))
    assert "It is worth 6, but the pot held only 2. A won 2." in story
    contest = chu_hong("ante=1", "A rolls 4556", "B rolls 4126", "A rolls 4136")
    assert "It is worth 2, but the pot held only 1." in printed("replay", "-", typed=contest)


def test_odds_says_what_each_named_throw_pays():
    shown = "\n".join(rows(printed("odds", "chuhong", "--names")))
    for row in ("4444 1 wins 6 滿園春", "3334 4 loses 4 柳葉兒", "1246 24 contest (sum 9) 女冠子"):
        assert row in shown
    assert "66666 1 wins 5, loses 1 六魔降世" in "\n".join(
        rows(printed("odds", "zuilu", "--names"))
    )
    pays = fields("odds", "chuhong", "--names", "--rules", "manual", "--mark", 9)["pays"]
    assert pays["夾十兒"] == {"won": 2, "lost": 0, "points": 10}
    assert pays["素葉兒"] == {"won": 3, "lost": 0, "points": None}


MATCH_THEN_STAKES = """game: dahua
rules: dudo dice=2
players: A, B
A 1x2, B open, B loses
B 1x2, A open, B loses
rules: dahua
B 3x2, A open, A loses
rules: dudo dice=1
A 1x2, B open, B loses
"""


def test_replay_keeps_dice_and_stakes_apart_with_the_matches_won():
    result = fields("replay", "-", typed=MATCH_THEN_STAKES)
    assert result["tallies"] == [
        {
            "game": "dahua",
            "unit": "dice",
            "totals": {"A": {"won": 3, "lost": 0}, "B": {"won": 0, "lost": 3}},
            "matches_won": {"A": 2, "B": 0},
        },
        {
            "game": "dahua",
            "unit": "stakes",
            "totals": {"A": {"won": 0, "lost": 1}, "B": {"won": 1, "lost": 0}},
            "matches_won": {"A": 0, "B": 0},
        },
    ]
    sums = {"A": {"won": 3, "lost": 1}, "B": {"won": 1, "lost": 3}}
    assert (result["totals"], result["games"]) == (sums, {"dahua": sums})
    assert rows(printed("replay", "-", typed=MATCH_THEN_STAKES))[-8:] == [
        *("Tally: Da Hua, played for dice", "Player Won Dice lost Matches won"),
        *("A 3 0 2", "B 0 3 0"),
        *("Tally: Da Hua", "Player Won Lost", "A 0 1", "B 1 0"),
    ]


def test_only_rounds_that_count_make_a_tally_or_a_row():
    record = """game: chuhong
        players: A, B, C
        A rolls 4 for order
        game: dahua
        A 4x2, B open, B loses
        void
        players: A, B
        A 3x2, B open, B loses
        game: honghei
        A rolls 12345
        """
    tallies = fields("replay", "-", typed=record)["tallies"]
    assert [(tally["game"], list(tally["totals"])) for tally in tallies] == [("dahua", ["A", "B"])]
    assert printed("replay", "-", typed=record).count("Tally") == 1


def test_play_tallies_the_matches_won():
    args = ("play", "dahua", "--rules", "dudo dice=1", "--name", "A", "--name", "B", "--rounds", 2)
    # Two 2s are not there, so A loses both matches.
    options = {"typed": "2x2\nopen\n" * 2}
    assert rows(printed(*args, "--seed", 1, **options))[-3:] == [
        *("Player Won Dice lost Matches won", "A 0 2 0", "B 2 0 2")
    ]
    assert fields(*args, "--seed", 1, **options)["tallies"][0]["matches_won"] == {"A": 0, "B": 2}


def test_a_huge_ante_starts_no_game_but_its_record_opens():
    assert "from 1 to 500." in complaint("play", "chuhong", "--rules", "ante=501")
    people = ("--name", "A", "--name", "B")
    assert fields("play", "chuhong", "--rules", "ante=500", *people, typed="")["pot"] == 1000
    stored = chu_hong("ante=1000000000", "A rolls 4444")
    assert fields("replay", "-", typed=stored)["pot"] == 1_999_999_994
