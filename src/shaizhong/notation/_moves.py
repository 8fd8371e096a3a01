"""Reading a move as people say and type it, and saying one in Chinese, pinyin or English."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import Final, Literal, NamedTuple

from shaizhong import _messages
from shaizhong.errors import IllegalMove, Unreadable
from shaizhong.games import (
    Action,
    Call,
    Calling,
    DaHua,
    Game,
    HongHei,
    Move,
    OpenMany,
    Reversal,
    move_from_id,
)
from shaizhong.games._internal import MAX_PLAYERS, NamedMove, reversal_of
from shaizhong.notation._lexicon import (
    ACCUSATIONS,
    CHINESE_NUMERALS,
    ENGLISH_TENS,
    ENGLISH_UNITS,
    OPENS_OF_ALL,
    OPENS_OF_SEVERAL,
    OPENS_OF_TWO,
    PINYIN_NUMERALS,
    Role,
    Word,
    picks_in,
    words_of,
)

LONGEST_CALL: Final = 200

#: Stands for 通杀, whose number of calls depends on the calling and on who says it.
_OPEN_ALL: Final = OpenMany(MAX_PLAYERS)

_SPEAKER: Final = frozenset(("我", "我们", "wo", "ngo", "i", "ill", "iwill", "im", "iam", "we"))
_OTHERS: Final = frozenset(
    ("你", "你们", "他", "她", "佢", "上家", "ni", "ta", "nei", "keoi", "you", "youre", "youare")
)
# What may stand between a subject and what is said of it: "I'm a liar", 我在吹牛.
_LINKS: Final = frozenset(("a", "an", "是", "在", "就"))
#: 要 means "want to", and "if" when a second action follows.
_IF: Final = "要"
# What makes the second of two actions an invitation: 不信就来开.
_GO_AHEAD: Final = (["就"], ["来"], ["就", "来"], ["就", "再"], ["那", "就", "来"])
_AROUND_A_BARE_CALL: Final = _SPEAKER | {"it", "ok", "okay", "then", "well", "um", "uh", "hmm"}
_CALLED_OUT: Final = re.compile("call(?:s|ed)?(?: (?:you|him|her|them))?(?: out)?")
_QUESTION_MARK: Final = re.compile("[?？¿﹖⁇⁈⁉❓❔]")
_PAUSE: Final = re.compile("[,.!;:，。！；：、…]")

_LANGUAGES: Final = (*_messages.LANGUAGES, "pinyin")
#: A larger quantity, which no table holds, is said in digits.
_MOST_IN_WORDS: Final = 99
_TRADITIONAL: Final = str.maketrans("两个斋飞弹连开", "兩個齋飛彈連開")
_PINYIN: Final = dict(zip(CHINESE_NUMERALS, PINYIN_NUMERALS, strict=True)) | {
    "两": "liǎng",
    "个": "gè",
    "斋": "zhāi",
    "飞": "fēi",
    "反": "fǎn",
    "弹": "tán",
    "连": "lián",
    "开": "kāi",
    "家": "jiā",
}


class _Said(NamedTuple):
    """A call without its context. With no ``face``, ``quantity`` is how many more."""

    quantity: int
    face: int | None
    #: ``ZHAI`` or ``FEI``, if either was said.
    kind: Role | None
    reverses: bool


def read_move(text: str, calling: Calling | None = None, *, seat: int | None = None) -> Move:
    """The Da Hua move that a text means: ``三个二``, ``san ge er``, ``three 2s``, ``3x2``, ``开``.

    ``calling`` gives the rules and the last call; without it the text is the first call of a round
    under the default rules. ``通杀`` opens as many calls as ``seat`` may, by default the seat on
    turn. Whether the move is legal is for the game to say.
    """
    if len(text) > LONGEST_CALL:
        raise Unreadable("too_long", limit=LONGEST_CALL)
    return _read(text, calling, seat)


def read_move_in(game: Game, text: str, seat: int | None = None) -> Move:
    """The move that a text of any length means, in the words of this game. It need not be legal."""
    if not isinstance(game, HongHei):
        return _read(text, game.calling if isinstance(game, DaHua) else None, seat)
    if len(picks := picks_in(text)) != 1:
        raise Unreadable("unreadable_pick", text=text.strip())
    return picks.pop()


def _read(text: str, calling: Calling | None, seat: int | None) -> Move:
    said = _parse(text, calling is not None and calling.rules.wild == "always")
    if said is _OPEN_ALL:
        legal = calling.legal_moves(seat) if calling else ()
        several = [move for move in legal if isinstance(move, OpenMany)]
        return several[-1] if several else Action.OPEN
    if not isinstance(said, _Said):
        return said
    call = _in_context(said, calling or Calling.start())
    return reversal_of(call) if said.reverses else call


def kind_of_move(text: str) -> Literal["call", "reversal", "action"] | None:
    """What sort of move a text is, for when the rules and the last call are not known."""
    try:
        said = _parse(text, True)
    except Unreadable:
        return None
    if not isinstance(said, _Said):
        return "action"
    return "reversal" if said.reverses else "call"


def quantity_and_face(text: str) -> tuple[int, int] | None:
    """The 5 and the 3 of "five 3s"."""
    said = _parse(text, True) if kind_of_move(text) == "call" else None
    return (said.quantity, said.face) if isinstance(said, _Said) and said.face else None


def _in_context(said: _Said, calling: Calling) -> Call:
    quantity, face, kind, _ = said
    rules, last = calling.rules, calling.last
    if face is None:
        if last is None:
            raise Unreadable("no_call_to_add_to")
        quantity, face = last.quantity + quantity, last.face
    if rules.wild != "until-zhai":
        if kind is not None:
            raise IllegalMove("no_zhai_or_fei")
        return Call(quantity, face)
    if face == 1 and kind is Role.FEI:
        raise IllegalMove("ones_never_wild")
    if face == 1 or kind is not None:
        return Call(quantity, face, kind is not Role.FEI)
    wild = Call(quantity, face)
    if last is None or not last.zhai:
        return wild
    may_fly = calling.may_follow(wild) if calling.spoken else wild in calling.legal_calls
    flies = said.face is not None and not rules.say_fei and may_fly
    return wild if flies else Call(quantity, face, True)


@lru_cache(maxsize=4096)
def _parse(text: str, wilds_are_ones: bool) -> _Said | Move:
    """With ``wilds_are_ones``, "four wilds" is four 1s. Otherwise "wilds" means fei."""
    unreadable = Unreadable("unreadable_move", text=text.strip())
    every_word = words_of(text) or []
    words = _without_fillers(every_word)
    actions = {word.value for word in words if word.role is Role.ACTION}
    if _is_bare_call(every_word):
        actions = {Action.OPEN.id}
    if actions:
        is_open = actions == {Action.OPEN.id}
        if not is_open and (len(actions) > 1 or any(w.role is not Role.ACTION for w in words)):
            raise unreadable
        move = _open(words, text) if is_open else move_from_id(actions.pop())
        if not _is_meant(text):
            raise Unreadable("move_not_meant", text=text.strip())
        return move
    if [word.text for word in words] == ["yao"]:
        return Action.ROLL  # alone it is 摇, not 幺
    if wilds_are_ones and _is_number_of_wilds(words):
        words[-1] = Word(Role.FACE, words[-1].text, 1)
    reverses = any(word.role is Role.REVERSE for word in words)
    words = [word for word in words if word.role is not Role.REVERSE]
    if reverses and not words:
        raise Unreadable("reverse_needs_a_call")
    kinds = {word.role for word in words} & {Role.ZHAI, Role.FEI}
    words = [word for word in words if word.role not in kinds]
    if len(kinds) > 1 or not words:
        raise unreadable
    kind = kinds.pop() if kinds else None

    if any(word.role is Role.MORE for word in words):
        amount = [word for word in words if word.role is not Role.MORE]
        if amount and amount[-1].role is Role.MEASURE:
            amount.pop()
        if not (more := number_in(amount) if amount else 1):
            raise unreadable
        return _Said(more, None, kind, reverses)

    before = list(takewhile(lambda word: word.text != words[0].text, every_word))
    if len(words) == 1 and words[0].value <= 6 and before and before[-1].text in ("a", "an"):
        words.insert(0, Word(Role.NUMERAL, "a", 1))  # "a six" is one 6
    quantity_words, face_words = _halves(words)
    if not face_words and number_in(quantity_words) is not None:
        raise Unreadable("no_face", text=text.strip())
    quantity, face = number_in(quantity_words), _face(face_words)
    if face is not None and not quantity_words:
        raise Unreadable("no_quantity", text=text.strip())
    if quantity is None or face is None:
        raise unreadable
    if not 1 <= face <= 6:
        raise Unreadable("no_such_face", face=face)
    if quantity < 1:
        raise Unreadable("quantity_at_least_one")
    return _Said(quantity, face, kind, reverses)


def _is_number_of_wilds(words: Sequence[Word]) -> bool:
    if not words or words[-1].text not in ("wild", "wilds"):
        return False
    quantity = [word for word in words[:-1] if word.role is not Role.MEASURE]
    return not quantity or number_in(quantity) is not None


def _open(words: Sequence[Word], text: str) -> Move:
    """An open, with the number of calls that follows its last word."""
    opens = {word.text for word in takewhile(lambda word: word.role is Role.ACTION, words)}
    amount = list(dropwhile(lambda word: word.role is Role.ACTION, words))
    if not amount:
        if opens & OPENS_OF_ALL:
            return _OPEN_ALL
        if opens & OPENS_OF_SEVERAL:
            raise Unreadable("open_how_many")
        return OpenMany(2) if opens & OPENS_OF_TWO else Action.OPEN
    # In pinyin 家 is spelt as 加 is.
    if amount[-1].role in (Role.CALLERS, Role.MEASURE) or amount[-1].text == "jia":
        amount.pop()
    calls = number_in(amount)
    if not calls or calls >= MAX_PLAYERS or opens & (OPENS_OF_TWO | ACCUSATIONS):
        raise Unreadable("unreadable_move", text=text.strip())
    return OpenMany(calls) if calls > 1 else Action.OPEN


def _without_fillers(words: list[Word]) -> list[Word]:
    kept = [word for word in words if word.role is not Role.FILLER]
    # A last "ba" is the particle 吧, unless it stands where the face should.
    if len(kept) > 1 and kept[-1].text == "ba" and kept[-2].role is not Role.MEASURE:
        kept.pop()
    return kept


def _halves(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The words of the quantity and the words of the face."""
    roles = [word.role for word in words]
    if Role.MEASURE in roles:
        at = roles.index(Role.MEASURE)
        return words[:at], words[at + 1 :]
    plural = words[-1:] if roles[-1] is Role.PLURAL else []
    *before, last = words[: len(words) - len(plural)] or plural
    if not before and last.role is Role.DIGITS and len(last.text) > 1 and last.value % 10:
        quantity, face = divmod(last.value, 10)  # "104" is ten 4s
        return [Word(Role.DIGITS, last.text, quantity)], [Word(Role.DIGITS, last.text, face)]
    if number_in(words) is not None:
        return words, []  # 十二 is twelve of nothing, not ten 2s
    return before, [last, *plural]


def _face(words: Sequence[Word]) -> int | None:
    if words and words[-1].role is Role.PLURAL:
        words = words[:-1]
    if len(words) == 1 and words[0].role is Role.FACE:
        return words[0].value
    return number_in(words)


def number_in(words: Sequence[Word]) -> int | None:
    """The one number that these words spell, if they do."""
    if len(words) == 1 and words[0].role is Role.DIGITS:
        return words[0].value
    if any(word.role is not Role.NUMERAL for word in words):
        return None
    values = [word.value for word in words]
    if len(values) > 1 and 0 < values[0] < 10 and words[1].text in ("十", "拾", "shi"):
        values[:2] = [10 * values[0]]
    match values:
        case [number]:
            return number
        case [tens, unit] if tens and tens % 10 == 0 and 0 < unit < 10 and words[0].text != "ten":
            return tens + unit
    return None


def _is_meant(text: str) -> bool:
    """Whether the speaker makes a text's action: 我开 opens, but 你开吧 dares and 开？ asks."""
    return not _QUESTION_MARK.search(text) and all(map(_is_own, _clauses(text)))


def _is_bare_call(words: Sequence[Word]) -> bool:
    """Whether these words are "I call" with no call after it, which challenges as in poker."""
    said = [word.text for word in words if word.text not in _AROUND_A_BARE_CALL]
    return _CALLED_OUT.fullmatch(" ".join(said)) is not None


def _clauses(text: str) -> Iterator[list[Word]]:
    unfinished: list[Word] = []
    for part in _PAUSE.split(text):
        clause = unfinished + (words_of(part) or [])
        # "You, open!" is one clause, and so is 要开，就开.
        goes_on = all(word.text in _OTHERS for word in clause) or clause[0].text == _IF
        unfinished = clause if goes_on else []
        yield clause


def _is_own(clause: Sequence[Word]) -> bool:
    """Whether the speaker is the subject of each action in a clause."""
    action: Word | None = None
    since: list[str] = []
    is_supposed = False
    for word in clause:
        if word.role is not Role.ACTION:
            since.append(word.text)
            continue
        if is_supposed and (since or not _SPEAKER.intersection(each.text for each in clause)):
            return False  # 要开就开 dares, where 我要开 and 开就开 open
        is_supposed = _IF in since
        if word.text in ACCUSATIONS:
            if _SPEAKER.intersection([text for text in since if text not in _LINKS][-1:]):
                return False  # 我吹牛 confesses
        elif word != action:  # in 开你开你, 你 is the object
            subject = [text for text in since if text in _SPEAKER | _OTHERS][-1:]
            if _OTHERS.intersection(subject) or (action and since in _GO_AHEAD):
                return False  # 你开吧 and 不信就开 dare
        action, since = word, []
    # 开我 dares too.
    return action is None or action.text in ACCUSATIONS or not _SPEAKER.intersection(since)


def say(move: Move, language: str = "en", *, after: Call | None = None) -> str:
    """A move as it is said in ``en``, ``zh-Hans``, ``zh-Hant`` or ``pinyin``.

    Give the last call as ``after``, and a wild call that follows a zhai one says fei.
    """
    if language not in _LANGUAGES:
        raise ValueError(f"{language!r} is not one of {', '.join(_LANGUAGES)}")
    if isinstance(move, NamedMove):
        if language == "pinyin":
            return move.pinyin
        return _messages.text(f"move.{move.name.lower()}", language)
    if isinstance(move, OpenMany):
        if move.calls < 2:
            raise ValueError(f"{move} does not open several calls")
        if language == "en":
            return f"open {_english(move.calls)}"
        return _in_script(f"连开{_chinese(move.calls)}家", language)
    if not isinstance(move, Call):
        raise TypeError(f"{move!r} is not a Call or an Action; read_move() reads text")
    if not (move.quantity >= 1 and 1 <= move.face <= 6):
        raise ValueError(f"{move} is not a call")
    # Nobody says zhai after 1s: it goes without saying.
    zhai, fei = move.zhai and move.face != 1, is_fei(move, after)
    reverses = isinstance(move, Reversal)
    if language == "en":
        faces = f"{move.face}s" if move.quantity > 1 else move.face
        call = f"{_english(move.quantity)} {faces}{' zhai' * zhai}{' fei' * fei}"
        return call + " reverse" * reverses
    call = f"{_chinese(move.quantity)}个{CHINESE_NUMERALS[move.face]}{'斋' * zhai}{'飞' * fei}"
    return _in_script(call + "反弹" * reverses, language)


def _in_script(chinese: str, language: str) -> str:
    if language == "pinyin":
        syllables = [_PINYIN.get(part, part) for part in re.findall(r"\d+|.", chinese)]
        if chinese.startswith("一个"):
            syllables[0] = "yí"  # 一 rises before a falling tone
        return " ".join(syllables)
    return chinese.translate(_TRADITIONAL) if language == "zh-Hant" else chinese


def is_fei(call: Call, after: Call | None) -> bool:
    return after is not None and after.zhai and not call.zhai


def _chinese(quantity: int) -> str:
    if quantity == 2:
        return "两"
    if quantity > _MOST_IN_WORDS:
        return str(quantity)
    tens, unit = divmod(quantity, 10)
    numerals = CHINESE_NUMERALS
    return numerals[tens] * (tens > 1) + "十" * (tens > 0) + numerals[unit] * (unit > 0)


def _english(quantity: int) -> str:
    if quantity < 20:
        return ENGLISH_UNITS[quantity]
    if quantity > _MOST_IN_WORDS:
        return str(quantity)
    tens, unit = divmod(quantity, 10)
    return ENGLISH_TENS[tens - 2] + (f"-{ENGLISH_UNITS[unit]}" if unit else "")
