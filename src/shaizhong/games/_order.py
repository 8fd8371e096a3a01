"""The throw for order: groups of tied seats throw one die each until every seat stands alone."""

from collections.abc import Callable

from msgspec import Struct


class Order(Struct, frozen=True):
    #: Earlier groups play before later ones.
    groups: tuple[tuple[int, ...], ...]
    #: The dice thrown so far by seats whose group is still throwing, as (seat, face).
    thrown: tuple[tuple[int, int], ...] = ()

    @property
    def to_throw(self) -> tuple[int, ...]:
        thrown = dict(self.thrown)
        tied = (seat for group in self.groups if len(group) > 1 for seat in group)
        return tuple(seat for seat in tied if seat not in thrown)

    def after(self, seat: int, face: int, place: Callable[[int], int]) -> "Order":
        """``place`` ranks a face: seats with a lower place go first."""
        thrown = dict(self.thrown) | {seat: face}
        groups: list[tuple[int, ...]] = []
        for group in self.groups:
            if all(member in thrown for member in group):
                places = {member: place(thrown.pop(member)) for member in group}
                for rank in sorted(set(places.values())):
                    groups.append(tuple(member for member in group if places[member] == rank))
            else:
                groups.append(group)
        return Order(tuple(groups), tuple(thrown.items()))
