"""Whether words that name an action make it. 我开 opens, but 你开吧 dares and 开？ asks."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from shaizhong.notation._lexicon import ACCUSATIONS, Role, Word, words_of

_SPEAKER: Final = frozenset(("我", "我们", "wo", "ngo", "i", "ill", "iwill", "im", "iam", "we"))
_OTHERS: Final = frozenset(
    ("你", "你们", "他", "她", "佢", "上家", "ni", "ta", "nei", "keoi", "you", "youre", "youare")
)
# What may stand between a subject and what is said of it: "I'm a liar", 我在吹牛.
_LINKS: Final = frozenset(("a", "an", "是", "在", "就"))
#: It means "want to", and "if" when a second action follows.
_IF: Final = "要"
# What makes the second of two actions an invitation: 不信就来开.
_GO_AHEAD: Final = (["就"], ["来"], ["就", "来"], ["就", "再"], ["那", "就", "来"])
_AROUND_A_BARE_CALL: Final = _SPEAKER | {"it", "ok", "okay", "then", "well", "um", "uh", "hmm"}
_QUESTION_MARK: Final = re.compile("[?？¿﹖⁇⁈⁉❓❔]")
_PAUSE: Final = re.compile("[,.!;:，。！；：、…]")


def is_meant(text: str) -> bool:
    """Whether the speaker makes the action that a text names."""
    return not _QUESTION_MARK.search(text) and all(map(_is_own, _clauses(text)))


def is_bare_call(words: Sequence[Word]) -> bool:
    """Whether these words are "I call" with no call after it, which challenges as in poker."""
    said = [word.text for word in words if word.text not in _AROUND_A_BARE_CALL]
    return said in (["call"], ["calls"], ["call", "you"])


def _clauses(text: str) -> Iterator[list[Word]]:
    unfinished: list[Word] = []
    for part in _PAUSE.split(text):
        clause = unfinished + (words_of(part) or [])
        # "You, open!" is one clause, and so is 要开，就开.
        goes_on = all(word.text in _OTHERS for word in clause) or clause[0].text == _IF
        unfinished = clause if goes_on else []
        yield clause


def _is_own(clause: Sequence[Word]) -> bool:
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
