"""Builds the table of exact pre-flop equities: `python -m poker.bots.cfr.matchups`.

Every board is counted, once for each set of boards that differ only by suit names.
"""

import numpy as np
from numba import njit

from poker.bots.cfr.strategy import write_arrays
from poker.bots.evaluator import Floats, Ints, combinations, evaluate
from poker.bots.holdings import CLASS, HOLDINGS, PACKED
from poker.bots.preflop import MATCHUPS


@njit(nogil=True)
def _count_wins(cards: Ints, classes: Ints, values: Ints, weight: int, wins: Floats) -> None:
    """Add one board's wins of each class over each class. The holdings come weakest first."""
    beaten = np.zeros(169)
    beaten_using = np.zeros((52, 169))
    passed = 0
    for holding in range(len(values)):
        while values[passed] < values[holding]:
            beaten[classes[passed]] += weight
            for card in cards[passed]:
                beaten_using[card, classes[passed]] += weight
            passed += 1
        row = wins[classes[holding]]
        first, second = beaten_using[cards[holding, 0]], beaten_using[cards[holding, 1]]
        for other in range(169):
            row[other] += beaten[other] - first[other] - second[other]


def main() -> None:
    boards = combinations(np.arange(52), 5)
    suits = np.sort([boards.mask >> 13 * suit & 0x1FFF for suit in range(4)], axis=0)
    shapes = (suits << 13 * np.arange(4)[:, None]).sum(axis=0)
    _, examples, counts = np.unique(shapes, return_index=True, return_counts=True)
    wins = np.zeros((169, 169))
    for example, count in zip(examples, counts, strict=True):
        board = boards.take(example)
        free = np.flatnonzero(PACKED.mask & board.mask == 0)
        values = evaluate(PACKED.take(free).plus(board))
        order = np.argsort(values)
        _count_wins(HOLDINGS[free[order]], CLASS[free[order]], values[order], count, wins)

    pairs = np.zeros((169, 169), dtype=np.int16)
    np.add.at(pairs, (CLASS[:, None], CLASS), PACKED.mask[:, None] & PACKED.mask == 0)
    boards_per_pair = 1_712_304.0
    equity = 0.5 + (wins - wins.T) / (2 * boards_per_pair * pairs)
    write_arrays(MATCHUPS, compress=True, equity=equity.astype(np.float32), pairs=pairs)


if __name__ == "__main__":
    main()
