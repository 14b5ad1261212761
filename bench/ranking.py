"""Seven-card hands ranked per CPU second. Prints one line of JSON.

python bench/ranking.py
"""

import json
import random
import statistics
import time

from poker.engine.cards import DECK
from poker.engine.ranking import strength

HANDS = 500_000


def hands_per_cpu_second(hands: list[tuple[str, ...]]) -> int:
    began = time.process_time()
    for hand in hands:
        strength(hand)
    return round(len(hands) / (time.process_time() - began))


def main() -> None:
    rng = random.Random(0)
    hands = [tuple(rng.sample(DECK, 7)) for _ in range(HANDS)]
    cold = hands_per_cpu_second(hands)  # this pass also fills the tables
    warm = statistics.median([hands_per_cpu_second(hands) for _ in range(5)])
    print(json.dumps({"handsPerCpuSecond": warm, "coldHandsPerCpuSecond": cold}))


if __name__ == "__main__":
    main()
