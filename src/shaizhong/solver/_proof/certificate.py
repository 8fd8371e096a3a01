"""From the best response of each hand to the guarantee for whole rounds."""

from concurrent.futures import ThreadPoolExecutor

from shaizhong.errors import IllegalMove, OutOfTurn
from shaizhong.games import DaHuaRules
from shaizhong.solver._book import Book, Guarantee
from shaizhong.solver._errors import BadBook
from shaizhong.solver._proof.match import match_guarantee
from shaizhong.solver._proof.positions import positions_of
from shaizhong.solver._proof.response import best_values
from shaizhong.solver._proof.shakes import before_the_shake, kept_hands
from shaizhong.solver._strategy import Strategy


def certify(book: Book) -> Guarantee:
    """Work a book's guarantee out from its bytes, whatever its header says."""
    stored = Book(bytes(book), name=book.name)
    if stored._rounds:
        rounds = {game: certify(round_) for game, round_ in stored._rounds.items()}
        return match_guarantee(stored.rules, rounds)
    return guarantee_of(stored.rules, [stored._strategy(seat) for seat in (0, 1)], book.name)


def guarantee_of(rules: DaHuaRules, strategies: list[Strategy], name: str) -> Guarantee:
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda strategy: concedes(rules, strategy, name), strategies)
    return Guarantee((0.0 - first, second))


def concedes(rules: DaHuaRules, strategy: Strategy, name: str) -> float:
    """The most that any opponent can win from a strategy in a round, on average."""
    reach = kept_hands(rules, strategy.seat)
    try:
        values = best_values(strategy, positions_of(rules, strategy), 0, reach)
    except (IllegalMove, OutOfTurn):
        values = None
    if values is None:
        raise BadBook("book_damaged", name=name)
    return before_the_shake(rules, strategy.seat, values)
