import numpy as np
import pytest

from poker.bots.cfr import holdem
from poker.bots.cfr.buckets import BUCKETS_BY_STREET
from poker.bots.cfr.game import FOLDED
from poker.bots.cfr.strategy import SHIPPED, Strategy
from poker.bots.cfr.trainer import SMALL_GAMES, Run
from poker.bots.house import shipped
from tests.bots.kit import reference


def trained(game, iterations, seed=0):
    run = Run.start(game, seed)
    while run.iterations < iterations:
        run.advance()
    return run


@pytest.mark.parametrize(
    ("name", "bound", "value"), [("kuhn", 0.005, -1 / 18), ("leduc", 0.07, -0.085606)]
)
def test_the_update_rule_solves_the_small_games(name, bound, value):
    game, run = SMALL_GAMES[name](), trained(name, 100_000)
    early = game.exploitability(run.average)
    assert 0 < early < bound
    run = trained(name, 2_000_000)
    assert game.exploitability(run.average) < early * 0.7
    assert game.value(run.average) == pytest.approx(value, abs=0.002)


def unsampled_cfr(game, iterations):
    """Textbook CFR with alternating updates, whose results the reference gives to many digits."""
    tree, deals = game
    regret, average = np.zeros((2, tree.offset[-1]))

    def walk(node, walker, own, other):
        player, width = tree.player[node], tree.width[node]
        if player < 0:
            return (1 - 2 * walker) * tree.stake[node] * (1 if player == FOLDED else deals.winner)
        bucket = deals.buckets[:, player, tree.street[node]]
        rows = np.maximum(regret[tree.rows(node)].reshape(-1, width)[bucket], 0)
        rows[rows.sum(axis=1) == 0] = 1
        shares = (rows / rows.sum(axis=1, keepdims=True)).T
        values = np.zeros_like(shares)
        for action, share in enumerate(shares):
            reach = (own * share, other) if player == walker else (own, other * share)
            values[action] = walk(tree.first_child[node] + action, walker, *reach)
        value = (values * shares).sum(axis=0)
        if player == walker:
            np.add.at(
                regret[tree.rows(node)].reshape(-1, width), bucket, (other * (values - value)).T
            )
            np.add.at(average[tree.rows(node)].reshape(-1, width), bucket, (own * shares).T)
        return value

    for turn in range(2 * iterations):
        walk(0, turn % 2, 1, 1)
    return average


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_the_small_games_and_their_yardstick_are_the_reference_s(name):
    game = SMALL_GAMES[name]()
    expected = reference("cfr-exploitability.json")[f"{name}_poker"]["cfr"]
    for iterations in (10, 100):
        measured = game.exploitability(unsampled_cfr(game, iterations))
        assert measured == pytest.approx(expected[str(iterations)], rel=1e-6)


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    trained("leduc", 20_000, seed=7).save(tmp_path / "run")
    resumed = Run.resume(tmp_path / "run")
    resumed.advance()
    assert (resumed.table == trained("leduc", 40_000, seed=7).table).all()
    assert (resumed.table != trained("leduc", 40_000, seed=8).table).any()


@pytest.mark.parametrize("load", [Run.resume, Strategy.load])
@pytest.mark.parametrize("content", [b"", b"not an archive", SHIPPED.read_bytes()[:5000]], ids=len)
def test_other_files_are_refused(tmp_path, load, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(ValueError, match="is not a"):
        load(tmp_path / "file")


def test_hold_em_deals_fit_the_tree():
    deals = holdem.deal(np.random.default_rng(0), 5000)
    assert deals.buckets.min() >= 0
    assert (deals.buckets.max(axis=(0, 1)) < BUCKETS_BY_STREET).all()
    # On the river both share a board, so the higher bucket is the better hand.
    lead = np.sign(deals.buckets[:, 0, 3] - deals.buckets[:, 1, 3])
    assert (lead == deals.winner)[lead != 0].all()


def test_the_shipped_strategy_is_small_and_was_trained_on_this_tree():
    assert sum(path.stat().st_size for path in SHIPPED.parent.iterdir()) <= 5_000_000
    for ours, theirs in zip(holdem.tree(), shipped().tree, strict=True):
        assert np.array_equal(ours, theirs)
    assert shipped().cpu_seconds >= 1800
