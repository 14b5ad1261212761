"""The one update rule: external-sampling Monte Carlo CFR with linear weights. It needs numba.

An iteration takes one deal and walks the tree once for each player. The walker tries all of their
own actions and samples the other's. Iteration t counts t times, so early noise fades.
"""

import numpy as np
from numba import njit

from poker.bots.cfr.game import FOLDED, Deals, Tree
from poker.bots.evaluator import Floats


@njit(cache=True, nogil=True)
def update(tree: Tree, deals: Deals, table: Floats, done: int, rng: np.random.Generator) -> None:
    """Run an iteration on each deal, after `done` earlier ones.

    `table` has two columns: each action's regret, and its weight in the average strategy.
    """
    player, street, stake, _, first_child, width, offset = tree
    # A walk is a queue of the walker's choices. Each entry's own choices come later in the queue,
    # so a pass backwards finds their values ready, and nothing recurses.
    queue = np.empty(len(player), dtype=np.int64)
    choices_at = np.empty(len(player), dtype=np.int64)
    value = np.empty(len(player))
    for deal in range(len(deals.root)):
        weight = done + deal + 1
        seen = deals.buckets[deal]
        for walker in range(2):
            queue[0] = deals.root[deal]
            head, tail = 0, 1
            while head < tail:
                node = queue[head]
                while player[node] == 1 - walker:
                    actions = width[node]
                    row = offset[node] + seen[1 - walker, street[node]] * actions
                    positive = 0.0
                    for action in range(actions):
                        positive += max(table[row + action, 0], 0.0)
                    draw, chosen = rng.random(), 0
                    for action in range(actions):
                        regret = max(table[row + action, 0], 0.0)
                        share = regret / positive if positive > 0 else 1 / actions
                        table[row + action, 1] += weight * share
                        if draw >= 0 and share > 0:
                            chosen = action
                        draw -= share
                    node = first_child[node] + chosen
                queue[head] = node
                if player[node] == walker:
                    choices_at[head] = tail
                    for action in range(width[node]):
                        queue[tail] = first_child[node] + action
                        tail += 1
                else:
                    won = stake[node] * (1 if player[node] == FOLDED else deals.winner[deal])
                    value[head] = -won if walker else won
                head += 1

            for entry in range(tail - 1, -1, -1):
                node = queue[entry]
                if player[node] != walker:
                    continue
                actions, first = width[node], choices_at[entry]
                row = offset[node] + seen[walker, street[node]] * actions
                positive = weighted = plain = 0.0
                for action in range(actions):
                    regret = max(table[row + action, 0], 0.0)
                    positive += regret
                    weighted += regret * value[first + action]
                    plain += value[first + action]
                value[entry] = weighted / positive if positive > 0 else plain / actions
                for action in range(actions):
                    table[row + action, 0] += weight * (value[first + action] - value[entry])
