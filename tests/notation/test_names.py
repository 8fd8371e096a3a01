"""A name's length is what a reader sees, at a table and in its record alike."""

import unicodedata
from random import Random

import pytest

from shaizhong import Action
from shaizhong._table import Refused, clean_label
from shaizhong.errors import Unreadable
from shaizhong.games import ZuiLuRules
from shaizhong.notation import Entry, Record, Round, replay, write_record

FAMILY = "👨\u200d👩\u200d👧\u200d👦"
KISS = "👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏿"
CHARACTERS = [FAMILY, KISS, "🇭🇰", "1\ufe0f\u20e3", "กั้", "q\u0323\u0307", "王", '"']


def record_of(names):
    throws = tuple(Entry(seat, Action.ROLL, (1, 2, 3, 4, 6)) for seat in range(len(names)))
    return Record((Round(ZuiLuRules(), tuple(names), throws),))


@pytest.mark.parametrize("character", CHARACTERS)
def test_24_visible_characters_are_a_name_and_25_are_not(character):
    record = record_of([clean_label(character * 24, 24, "name"), "B"])
    assert replay(write_record(record)).record == record
    with pytest.raises(Refused, match="24"):
        clean_label(character * 25, 24, "name")
    with pytest.raises(Unreadable, match="limit of 24"):
        replay(write_record(record_of([character * 25, "B"])))


def test_a_pile_of_accents_is_not_one_character():
    with pytest.raises(Refused, match="24"):
        clean_label("q" + "\u0301" * 24, 24, "name")


@pytest.mark.parametrize("longest", [24, 200])
def test_twelve_of_the_longest_names_read_back(longest):
    record = record_of([KISS * (longest - 1) + letter for letter in "ABCDEFGHIJKL"])
    assert replay(write_record(record), max_name=longest).record == record


def test_a_players_line_still_has_a_limit():
    with pytest.raises(Unreadable) as caught:
        replay("game: zuilu\nplayers: A," + " " * 5000 + "B")
    assert caught.value.code == "too_long"


def test_any_name_that_a_table_accepts_reads_back_from_its_record():
    rng = Random(9)
    pieces = [*CHARACTERS, *" #:，“”\u200d\u0301Ａ", "rolls", "players", "void", "(auto)"]
    for _ in range(150):
        names = {}
        while len(names) < 12:
            try:
                name = clean_label("".join(rng.choices(pieces, k=rng.randint(1, 24))), 24, "name")
            except Refused:
                continue
            names[unicodedata.normalize("NFKC", name).casefold()] = name
        record = record_of(list(names.values()))
        assert replay(write_record(record)).record == record
