"""Evenings as people type them afterwards. In these records, " / " parts the lines."""

import pytest

from shaizhong import ShaizhongError
from shaizhong.games import Action
from shaizhong.notation import replay, write_record

TWO = "players: me, Tom / "
THREE = "players: me, Tom, Jess / "
THREE_IN_CHINESE = "玩家：我、阿明、小王 / "


def typed(text):
    return text.replace(" / ", "\n")


def rounds(text):
    """Each round as "players: moves -> loser". It must also survive being written."""
    replayed = replay(typed(text))
    assert replay(write_record(replayed.record)).record == replayed.record
    told = []
    for round_, game in zip(replayed.record.rounds, replayed.games, strict=True):
        names = round_.players
        moves = [f"{names[e.seat]} {e.move}" for e in round_.entries if e.move is not Action.ROLL]
        loser = names[game.result.loser] if game.result else None
        told.append(f"{' '.join(names)}: {', '.join(moves)} -> {loser}")
    return told


def refusal(text):
    with pytest.raises(ShaizhongError) as caught:
        replay(typed(text))
    assert all(caught.value.message(language) for language in ("en", "zh-Hans", "zh-Hant"))
    return caught.value


@pytest.mark.parametrize("head", ["", TWO, "game: liar’s dice / ", "Friday 13 / KTV 12/25/26 / "])
@pytest.mark.parametrize(
    "play",
    [
        "me 13356 / me 3x3, Tom 4x3, me open / count 5",
        "I had 13356 / me 3x3, Tom 4x3, I open / count 5",
        "I rolled 13356 / I said three 3s / Tom raises to four 3s / I challenged / There were 5",
        "I’ve got 1, 3, 3, 5 and 6. I bid 3x3. Tom went 4x3. I’ll call him. I lost.",
        "My dice: 13356 / I opened with 3x3 and Tom bid 4x3, then I called Tom a liar and lost",
        "my hand was 1 3 3 5 6 / I said: three 3’s / Tom says “four 3’s” / I called / I drank",
        "I showed 13356. I said “3x3”, Tom said “4x3”, I said “liar!” Tom wins",
        "me 13356 / me 3x3 / Tom 4x3 / I didn’t believe Tom, it was 5 / I was wrong",
        "me 13356 / me 3x3 / Tom 4x3 / me dudo / There are 5 / I had to drink / Tom won the round",
        "me 13356 / me 3x3 / Tom 4x3 / I opened / Tom had 22346",
        "I got 13356 / me 3x3 Tom 4x3 I called his bluff / there were five 3s",
        "Round 1: I had 13356 / - I call 3x3 / - Tom raised by one / - I doubted it / Tom won",
        "1. me 13356 / 2. me 3x3 -> Tom 4x3 -> me liar / Total: 5",
        "me 13356 / me 3x3/Tom 4x3/I called Tom’s bluff/count 5",
        "me 13356 / me 33, Tom 43, me open / only 5",
        "Dice: 13356 / me 3x3, Tom 4x3, me open / 5 threes",
        "Hand 13356 / me 3x3, Tom 4x3, me open / 5 threes",
        "my hand 1 3 3 5 6, me 3x3, Tom 4x3, me open / 5 threes",
        "13356 / me 3x3, Tom 4x3, me open, five 3s, I drink 🍺",
        "Game 1 / Had 13356 / me 3x3, Tom 4x3, me open / Loser: me",
        "Hand 12 / Mine 1 3 3 5 6 / me 3x3, Tom 4x3, me open. The winner was Tom.",
        "R1: rolled a 13356 / me 3x3, Tom 4x3, I called, he won / Next:",
        "me - 13356 / me - 3x3 / Tom - 4x3 / me - open / Result: five 3s / me - lost",
        "me 13356 / me 3x3, Tom 4x3, me open, 5 total / Second round",
    ],
)
def test_an_evening_in_english(head, play):
    assert rounds(head + play) == ["me Tom: me 3x3, Tom 4x3, me open -> me"]
    assert replay(typed(head + play)).record.rounds[0].entries[0].dice == (1, 3, 3, 5, 6)


@pytest.mark.parametrize(
    "head", ["", "玩家：我和阿明 / ", "玩家：我跟阿明 / ", "周五大话骰 / ", "周五 2个人 / "]
)
@pytest.mark.parametrize(
    "play",
    [
        "我 13356 / 我3个3，阿明4个3，我开 / 共5个",
        "我摇到13356 / 我先叫三个三，然后阿明加到四个三，我不信 / 一共有5个3",
        "我的骰子：13356 / 我说：3个3 / 阿明说：4个3 / 我开了阿明，结果我输了",
        "我手上是13356，我喊三个三阿明喊四个三我开，输了",
        "我13356 / 我3个3 阿明跟4个3 我开 / 阿明有22346",
        "第一局 / 我有13356 / 我叫3個3，阿明加一，最後我開他 / 阿明贏了",
        "骰子：13356 / 我3个3，阿明4个3，我开，5个3",
        "我的牌是13356 / 我3个3，阿明4个3，被我开了 / 他赢了 / 下一局",
        "手牌 13356 / 我3个3，阿明4个3，我开 / 场上5个3 / 输家：我",
    ],
)
def test_an_evening_in_chinese(head, play):
    assert rounds(head + play) == ["我 阿明: 我 3x3, 阿明 4x3, 我 open -> 我"]
    assert replay(typed(head + play)).record.rounds[0].entries[0].dice == (1, 3, 3, 5, 6)


@pytest.mark.parametrize(
    "end", ["Tom challenged", "Tom challenged Jess", "Tom called her out.", "Then Tom calls"]
)
def test_a_story_with_every_cup(end):
    text = "Tom had 12356 / Jess’s dice were 11446 / Tom said three 3s / Jess raises to four 4s / "
    assert rounds(text + end) == ["Tom Jess: Tom 3x3, Jess 4x4, Tom open -> Tom"]
    assert replay(typed(text + end)).games[0].result.count == 5


def test_i_is_another_player_in_a_story_and_the_speaker_after_a_colon():
    dice = TWO + "me 13356 / Tom 22446 / me 3x3 / "
    assert rounds(dice + "Tom 4x3, I call") == ["me Tom: me 3x3, Tom 4x3, me open -> Tom"]
    assert rounds(dice + "Tom: 4x3, I call") == ["me Tom: me 3x3, Tom 4x3 -> None"]
    assert rounds(f"game: dahua / {dice}Tom 4x3, I call")[0].endswith("Tom 4x3 -> None")
    assert rounds(dice + "Tom: open, I doubt it") == ["me Tom: me 3x3, Tom open -> Tom"]


def test_i_is_not_me_where_it_could_be_somebody_else():
    assert rounds("players: I, me / I 3x3, me open, me loses") == ["I me: I 3x3, me open -> me"]
    assert refusal("players: Lan, Tom / I rolled 13356").code == "unknown_player"


def test_being_opened_is_no_dare():
    start = THREE_IN_CHINESE + "我4个3 / "
    assert rounds(start + "小王开我，我喝") == ["我 阿明 小王: 我 4x3, 小王 open -> 我"]
    assert refusal(start + "小王：开我").code == "move_not_meant"
    assert rounds(THREE + "I said 4x3, Jess called me, I lost")[0].endswith("Jess open -> me")


@pytest.mark.parametrize(
    ("play", "seats"),
    [
        ("Tom 6x3, Jess 7x3, me open, me loses / me 6x2, Al 7x2, Tom 8x2", "Tom Jess me Al"),
        ("me 5x3, Tom 6x3, Al open, Al loses / Tom 5x2, Jess 6x2, Al 7x2", "me Tom Jess Al"),
        ("Jess 13356 / me 4x3, Tom open, Tom loses", "me Tom Jess"),
        ("rules: reverse=yes / A 5x2, B 7x2 reverse, A 8x2, C 9x2, D 10x2", "A B D C"),
        ("Big Al 4x3, Zoë 5x3, Player 3: 6x3", "Big Al Zoë Player 3"),
        (
            "张三五个二，阿飞5个3，欧阳娜娜6个3，王喊7个3",
            "张三 阿飞 欧阳娜娜 王",
        ),
        ("Ana4个3，小王5个3，TOM 6x3, ana 7x3", "Ana 小王 TOM"),
    ],
)
def test_the_order_of_the_calls_gives_the_seats(play, seats):
    assert rounds(play)[0].partition(":")[0] == seats


@pytest.mark.parametrize("line", ["Players - me, Tom, Jess", "players were me, Tom, Jess"])
def test_a_players_line_with_no_colon_is_no_title(line):
    assert rounds(line + " / me 4x3") == ["me Tom Jess: me 4x3 -> None"]


@pytest.mark.parametrize(
    ("title", "rules"),
    [
        ("Perudo", "dudo"),
        ("game perudo", "dudo"),
        ("Rules - club", "club"),
        ("规则 台湾", "taiwan"),
        ("Game night / Rules are rules / Club / 2 players / Friday, me and Tom", "dahua"),
        ("rules club / game: dahua / players: me, Tom", "dahua"),
    ],
)
def test_a_title_may_give_the_rules_if_a_header_is_missing(title, rules):
    assert str(replay(typed(title + " / me 4x3, Tom 5x3")).record.rounds[0].rules) == rules


@pytest.mark.parametrize(
    "play",
    [
        "小王4个3，我5个3，小李开",
        "Dan 4x3, Dana 5x3, me open",
        "me 5x3, Tom 6x3, Al open, Al loses / Al 5x3, Tim 6x3, me 7x3",
        "me 4x3, P1 open, P1 loses / P2 4x3, me open",
    ],
)
def test_like_names_may_be_two_people(play):
    assert len(replay(typed(play)).totals) > 2


@pytest.mark.parametrize(
    "name", ["next round", "下一局", "Game", "players", "玩家 1", "he", "Dice"]
)
def test_a_listed_player_is_never_a_heading_or_a_header(name):
    text = f"game: dahua / players: {name}, B / {name} ⚀⚂⚂⚄⚅ / {name} 44, B open / {name} loses"
    assert rounds(text) == [f"{name} B: {name} 4x4, B open -> {name}"]
    assert replay(typed(text)).record.rounds[0].entries[0].dice == (1, 3, 3, 5, 6)


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("me 13356 / {}, Tom had 22346 / me 22446 / {}", ["me Tom", "me"]),
        ("me 13356 / {} / he had 22346 / me 22446 / {}", ["me Tom", "me"]),
        ("me 13356 / {} / Tom 22346", ["me Tom"]),
        ("me 13356 / {} /  / Tom had 22346 / {}", ["me", "Tom"]),
        ("me 13356 / {} / Round 2: Tom had 22346 / {}", ["me", "Tom"]),
        ("{} / I had 13356 /  / {} / I had 22446", ["me", "me"]),
        ("Round 1: {}, Tom had 22346 / Round 2: {}", ["Tom", ""]),
        ("Round 1: {}. Round 2: Tom had 22346, {}", ["", "Tom"]),
        ("{} / I had 13356 / {}", ["", "me"]),
        ("game: dahua / players: me, Tom / {} / Tom 22346 / {}", ["", "Tom"]),
        ("game: dahua / players: me, Tom / {} / Tom had 22346 / {}", ["Tom", ""]),
    ],
)
def test_dice_after_the_outcome_go_to_the_round_that_they_tell_of(text, known):
    record = replay(typed(text.replace("{}", "me 3x3, Tom 4x3, me open, I lost"))).record
    cups = ([each.players[e.seat] for e in each.entries if e.dice] for each in record.rounds)
    assert list(map(" ".join, cups)) == known
    assert replay(write_record(record)).record == record


def test_a_player_who_lost_their_last_die_may_still_show_it():
    text = "game: perudo / rules: dice=1 / " + THREE + "me 1x3, Tom 2x3, Jess dudo, Tom lost"
    assert replay(typed(text + " / Tom had 4")).record.rounds[0].entries[1].dice == (4,)


def test_a_later_players_line_does_not_make_a_title_of_the_play_above():
    text = "me 3x3, Tom open, Tom loses / players: me, Tom, Jess / Jess 4x2"
    assert rounds(text) == ["me Tom: me 3x3, Tom open -> Tom", "me Tom Jess: Jess 4x2 -> None"]


def test_a_title_above_a_whole_header_is_skipped_whatever_it_says():
    assert rounds("Tom 4x3 / game: dahua / " + TWO + "me 3x3") == ["me Tom: me 3x3 -> None"]


@pytest.mark.parametrize(
    ("listed", "play", "names"),
    [
        ("me, Tom and Jess", "me 4x3, Tom 5x3, Jess 6x3", "me|Tom|Jess"),
        ("me, Tom and Jess", "me 4x3, Tom open", "me|Tom|Jess"),
        ("Me, Tom, and Jess", "I said 4x3, Jess opened", "Me|Tom|Jess"),
        ("me, Tom & Jess", "Jess 4x3", "me|Tom|Jess"),
        ("me and Tom and Jess", "me 4x3, Tom 5x3", "me|Tom|Jess"),
        ("Tom, Jess and I", "me 4x3, Tom 5x3", "Tom|Jess|I"),
        ("me, Sandy and Andy", "me 4x3, Sandy 5x3", "me|Sandy|Andy"),
        ("我、阿明和小王", "我4个3，阿明5个3，小王开", "我|阿明|小王"),
        ("我跟阿明還有小王", "我4个3，阿明5个3", "我|阿明|小王"),
        ("我、阿和与和平", "我4个3，阿和5个3，和平开", "我|阿和|和平"),
        ("我、阿和和小王", "我4个3，阿和5个3", "我|阿和|小王"),
        ("me, Tom and Jess", "me 4x3, Tom and Jess 5x3", "me|Tom and Jess"),
        ("me, Tom and Jess", "me 4x3", "me|Tom and Jess"),
        ("Tom, Tom and Jess", "Tom 4x3", "Tom|Tom and Jess"),
        ("我、王和平、阿和", "我4个3，王和平5个3", "我|王和平|阿和"),
    ],
)
def test_and_joins_two_names_only_if_the_play_says_so(listed, play, names):
    assert "|".join(replay(f"players: {listed}\n{play}").totals) == names


def test_whoever_calls_first_has_started():
    first = "me 13356 / Tom 4x3, Jess 5x3, me 6x3, Tom open / count 6"
    second = " / me 22446 / me 4x4, Jess open, Jess loses / Tom 4x2, me open, I lose"
    assert rounds(THREE + first + second) == [
        "me Tom Jess: Tom 4x3, Jess 5x3, me 6x3, Tom open -> Tom",
        "me Tom Jess: me 4x4, Jess open -> Jess",
        "me Tom Jess: Tom 4x2, me open -> me",
    ]


def test_a_match_goes_on_whoever_starts():
    text = "game: perudo / rules: dice=2 / " + THREE + "Tom 2x3, Jess dudo, Jess loses"
    text += " / me 1x3, Tom dudo, me loses / Tom 1x2, Jess dudo, Jess loses / me 1x4"
    assert rounds(text)[-1] == "me Tom: me 1x4 -> None"
    assert write_record(replay(typed(text)).record).count("rules:") == 1


@pytest.mark.parametrize("game", ["perudo", "Perudo", "DUDO", "淘汰制"])
@pytest.mark.parametrize("ones", ["four pacos", "four jokers", "Four wilds", "4 aces", "四个百搭"])
def test_perudo_and_its_ones(game, ones):
    text = f"game: {game} / me 3x3, Tom {ones}"
    assert rounds(text) == ["me Tom: me 3x3, Tom 4x1 -> None"]
    assert str(replay(typed(text)).record.rounds[0].rules) == "dudo"


def test_wilds_is_a_face_only_where_ones_are_always_wild():
    assert rounds("rules: dudo / me 2x2, Tom a wild")[0].endswith("Tom 1x1 -> None")
    assert rounds("me 3x3 zhai, Tom 5x4 wild")[0].endswith("Tom 5x4 -> None")
    assert refusal(TWO + "me 3x3 / Tom four wilds").code == "no_face"


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        (THREE + "me 13356 / Tom 4x3, me 5x3", 3, "not_their_turn"),
        ("me 4x3, Tom 5x3, Jess 6x3 / me 7x3 / Jess 8x3", 3, "not_their_turn"),
        (TWO + "me 13356 / Tom 22446 / Tom 3x3", 4, "not_their_turn"),
        (THREE + "me 4x3, Tom 5x3 / Jess challenged me", 3, "unreadable_line"),
        ("me 13357 / me 3x3, Tom 4x3", 1, "no_such_face"),
        ("me 13356 / me 3x3, Tom 4x3 / Tom quickly opened", 3, "unreadable_line"),
        ("我4个3，阿明5个3，小王开 / 他输了", 2, "unreadable_line"),
        ("me 4x3, Tom 5x3, Jess open / he had 22346", 2, "unreadable_line"),
        ("me 3x3, Tom open, I lost / he 4x2", 2, "unreadable_line"),
        ("me 3x3, Tom open / 2", 2, "unreadable_line"),
        ("me 3x3, Tom open, I lost /  / 4 threes", 3, "unreadable_line"),
        ("me 3x3, Tom 4x3, I called and he was lying", 1, "unreadable_line"),
        ("me 3x3, Tom 4x3 / someone opened", 2, "unreadable_line"),
        ("Dice: 13356 / Lan 3x3, Tom 4x3", 1, "unknown_player"),
        ("Sam started with thre 3s / me 4x3, Tom 5x3", 1, "unreadable_line"),
        ("坐在门口那位先喊3个3 / 我4个3，阿明5个3", 1, "unreadable_line"),
        ("Friday / 5 players / me 6x3, Tom open", 2, "more_players"),
        ("five of us / me 6x3, Tom open", 1, "more_players"),
        ("Me, Tom and Jess played / me 6x3, Tom open", 1, "more_players"),
        ("在场：我、阿明、小王 / 我4个3，阿明开", 1, "more_players"),
        ("我们四个人 / 我4个3，阿明开", 1, "more_players"),
        ("me 4x3, Tom 5x3, me open, Tom loses / Tomm 4x2, me open", 2, "like_names"),
        ("Jess 4x2, me 5x2 / Jes open", 2, "like_names"),
        ("我4个3，阿明5个3，我开，阿明喝 / 阿名4个2，我开", 2, "like_names"),
        ("me 13356 / me 3x3, Tom open, count 5 / Tom had 22446", 3, "count_is_known"),
        (TWO + "round 11. " * 60 + "oops me 3x3", 2, "unreadable_line"),
        (TWO + "I had 133", 2, "dice_count"),
        (TWO + "I had three 3s", 2, "unreadable_line"),
        (TWO + "me 3x3, Tom open / there were five 4s", 3, "count_of_other_face"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_a_slip_is_still_refused(text, line, code):
    error = refusal(text)
    assert (error.line, error.code) == (line, code)
    assert "fix" not in error.fields


def test_a_skipped_player_is_named():
    assert str(refusal(THREE + "Tom 4x3 / me 5x3")) == (
        "line 3: me is out of turn: it is Jess’s move."
    )


@pytest.mark.parametrize(
    ("text", "option", "rules"),
    [
        (THREE + "me 13356 / me 2x3, Tom 3x3, Jess open / count 5", "opening=any", "dahua"),
        ("Friday / me 13356 / me 2x3, Tom open, count 5", "opening=any", "dahua"),
        ("规则：台湾 / 我2个3，阿明开，我喝", "opening=any", "taiwan"),
        ("me 3x3, Tom 4x3, me pi, Tom open, Tom loses", "max-stake=2", "dahua"),
        ("rules: club / me 3x3, Tom open, Tom loses / Tom 3x4 zhai", "zhai=yes", "club"),
        ("game: perudo / " + THREE + "me 3x3, Jess dudo, Jess loses", "open=anyone", "dudo"),
    ],
)
def test_a_refusal_carries_the_rule_that_allows_the_move(text, option, rules):
    error = refusal(text)
    assert error.fields["allowed_by"] == option
    assert all(option in error.message(language) for language in ("en", "zh-Hans", "zh-Hant"))
    lines, fix = text.split(" / "), error.fields["fix"]
    lines[fix["line"] - 1 : fix["line"] - 1 + fix["remove"]] = [fix["text"]]
    mended = replay("\n".join(lines)).record.rounds[0].rules
    assert mended == type(mended).parse(f"{rules} {option}")


def test_no_rule_is_offered_that_would_refuse_an_earlier_round():
    last = "me 4x1, Tom 4x6 zhai"
    assert refusal(last).fields["allowed_by"] == "ones=low"
    assert "fix" not in refusal("me 4x6, Tom 4x1, me open, me loses / " + last).fields
