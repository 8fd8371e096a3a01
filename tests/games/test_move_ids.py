"""Books store moves by id, so an id never changes."""

import pytest

from shaizhong.games import Action, Call, move_from_id
from shaizhong.games._internal import NamedMove, written_move
from tests.support.refusal import refused

RELEASED = {
    "open": 0,
    "pi": 1,
    "give up": 2,
    "roll": 3,
    "keep": 4,
    "1x1": 5,
    "1x1 zhai": 6,
    "1x6 zhai": 16,
    "2x1": 17,
    "3x4": 35,
    "10x6": 123,
    "84x6 zhai": 1012,
}
NAMED = [move for kind in NamedMove.__subclasses__() for move in kind]


@pytest.mark.parametrize(("text", "move_id"), RELEASED.items())
def test_a_released_id_stays(text, move_id):
    assert (written_move(text).id, str(move_from_id(move_id))) == (move_id, text)


def test_later_moves_have_a_range_of_their_own():
    for move in NAMED:
        assert move_from_id(move.id) is written_move(str(move)) is move
        assert str(move) in RELEASED or move.id > Call(9999, 6, True).id


@pytest.mark.parametrize("definition", [("sixth", 5), ("sixth", 4), ("open", 2_000_000)])
def test_a_move_cannot_take_anothers_id_or_name(definition):
    with pytest.raises(ValueError, match="is taken"):
        NamedMove("Later", {"MOVE": (*definition, "")})
    assert Action("open") is Action.OPEN


@pytest.mark.parametrize(
    "text", ["03x4", "3x04", "0x4", "3x7", "10000x4", "3x4 fei", "9" * 5000 + "x4"]
)
def test_only_the_written_form_is_read_exactly(text):
    with refused("unreadable_move"):
        written_move(text)
