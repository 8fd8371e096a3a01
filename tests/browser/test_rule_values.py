"""``order=face``, ``exact=always`` and ``palifico=free`` at a table, by touch."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def offered(person):
    person.sees(".turn", "Your turn")
    return set(person(".ladder input").evaluate_all("all => all.map((one) => one.value)"))


def test_where_the_face_counts_first_the_picker_offers_fewer_dice_of_a_higher_face(ann, gather):
    party = gather(rules="joker order=face dice=2")
    party.start("23", "45")
    party.play("1x2", "3x4")
    party.show(ann)
    higher = {f"{quantity}x{face}" for quantity in range(1, 5) for face in (5, 6)}
    assert offered(ann) == {"4x4", *higher}
    expect(ann(".ladder input:checked")).to_have_value("1x5")
    ann.call("2x6")
    party.hears("2x6")


def test_two_players_have_a_button_for_exact(ann, gather):
    party = gather(rules="dudo exact=always")
    party.start("22345", "23456")
    party.play("1x2", "3x2")
    party.show(ann)
    with ann.holding(".exact-button:enabled"):
        ann.sees(".verdict", "exact")


def test_in_a_free_palifico_round_another_player_with_one_die_changes_the_face(visit, gather):
    party = gather(("Ann", "Bo", "Cy"), rules="dudo palifico=free dice=2")
    party.start("33", "33", "33")
    party.play("1x2", "open")
    party.start("3", "33", "33")
    party.play("1x3", "open")
    party.start("3", "3", "33")
    party.play("1x4", first=1)
    assert offered(party.show(visit(), 2)) == {"2x4", "3x4", "4x4"}
    party.play("3x4", first=2)
    ann = party.show(visit())
    ann.sees(".round-notice", "may change the face")
    assert offered(ann) == {"3x5", "3x6", *(f"4x{face}" for face in range(1, 7))}
    ann.call("4x1")
    party.hears("4x1")
