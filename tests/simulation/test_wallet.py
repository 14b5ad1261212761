import json
import os
import re
import subprocess
import sys
from collections import Counter

import pytest
from msgspec.structs import replace

from poker.engine.table import backing
from poker.games import GAMES
from poker.simulation.wallet.world import simulate_wallet
from poker.store.wallet import books, escrow, stakes
from tests.kit.simulation import only_these_faults

SEEDS = range(1, 100)

TO_BE_MET = {
    *("hand for wallet chips", "hand with rake or a bank", "table went back"),
    *("wallet: buyin funded", "wallet: buyin rejected", "wallet: idle cashout funded"),
    *("wallet: cashout funded", "wallet: cashout rejected", "wallet: request lost"),
    *("wallet: reply lost", "fault: wallet crashes", "fault: two wallet processes"),
    *("fault: stale verdict", "fault: contradicted verdict", "fault: slow database"),
    *("fault: kill", "fault: lost commits", "fault: actor crashes"),
}


def poker_simulate(options):
    return subprocess.run(
        [sys.executable, "-m", "poker", "simulate", *options.split()],
        env=os.environ | {"PYTHONHASHSEED": "random"},
        capture_output=True,
        text=True,
    )


def test_the_first_seeds_are_clean_and_meet_every_fault():
    met = Counter()
    for seed in SEEDS:
        report = simulate_wallet(seed, hands=30)
        assert report.failure is None, f"poker simulate --wallet --seed {seed} --hands 30 --trace"
        met.update(report.counts)
        if TO_BE_MET.issubset(+met):
            break
    assert TO_BE_MET.issubset(+met)


def test_a_game_against_the_bank_is_clean():
    reports = [simulate_wallet(seed, hands=20, game=GAMES["blackjack"]) for seed in (1, 2)]
    assert [report.failure for report in reports] == [None, None]
    assert all(report.counts["hand with rake or a bank"] for report in reports)


def test_other_processes_give_the_same_traces_and_fail_for_too_few_hands():
    here = [simulate_wallet(seed, hands=15) for seed in (1, 2)]
    hands = sum(report.hands for report in here)
    there = poker_simulate(f"--wallet --seeds 2 --jobs 2 --hands 15 --json --min-hands {hands + 1}")
    traces = [json.loads(line)["trace"] for line in there.stdout.splitlines()]
    assert traces == [report.trace for report in here]
    assert there.returncode == 1
    assert f"Only {hands} hands" in there.stderr


def change_transfers(monkeypatch, change):
    post = books.post

    def changed(tx, now_ts, transfers, **options):
        post(tx, now_ts, [new for old in transfers if (new := change(old))], **options)

    monkeypatch.setattr(books, "post", changed)


def a_rejected_cash_out_is_not_given_back(monkeypatch):
    only_these_faults(monkeypatch, "refusing wallet", "wallet outage", "wallet crashes")
    change_transfers(monkeypatch, lambda t: None if t.id.startswith("rejected:") else t)


def the_rake_goes_nowhere(monkeypatch):
    change_transfers(monkeypatch, lambda t: None if t.target == books.RAKE else t)


def the_last_verdict_stands(monkeypatch, fault="contradicted verdict"):
    only_these_faults(monkeypatch, fault, "wallet outage", "refusing wallet")
    settle = escrow.settle

    def fickle(tx, guid, *verdict):
        tx.execute("UPDATE wallet_moves SET settled_ts = NULL WHERE guid = ?", [guid])
        return settle(tx, guid, *verdict)

    monkeypatch.setattr(escrow, "settle", fickle)


def a_repeated_verdict_is_booked_again(monkeypatch):
    the_last_verdict_stands(monkeypatch, "stale verdict")


def a_debit_ignores_the_balance(monkeypatch):
    monkeypatch.setattr(stakes, "debit", lambda tx, *debit: stakes._charge(tx, tx.now_ms(), *debit))


def a_table_pays_out_a_chip_too_many(monkeypatch):
    def generous(transfer):
        return transfer._replace(amount=transfer.amount + transfer.id.startswith("credit:"))

    change_transfers(monkeypatch, generous)


def the_ledger_loses_its_credits(monkeypatch):
    post = books.post

    def forgetful(tx, *transfers, **options):
        post(tx, *transfers, **options)
        tx.execute("DELETE FROM wallet_transfers WHERE id LIKE 'credit:%'")

    monkeypatch.setattr(books, "post", forgetful)


def a_lost_debit_is_never_refunded(monkeypatch):
    only_these_faults(monkeypatch, "slow database", "lost commits", "everyone leaves")
    monkeypatch.setattr(backing, "lapse", lambda draft, user_id, total: None)


def idle_chips_stay_at_the_table(monkeypatch):
    neglected = stakes.neglected
    monkeypatch.setattr(stakes, "neglected", lambda *asked: replace(neglected(*asked), idle=set()))


@pytest.mark.parametrize(
    ("plant", "check"),
    [
        (a_rejected_cash_out_is_not_given_back, "wallet: .* owns"),
        (the_last_verdict_stands, "wallet: .* owns"),
        (a_table_pays_out_a_chip_too_many, "wallet: .* owns"),
        (the_rake_goes_nowhere, "wallet: the house"),
        (a_debit_ignores_the_balance, "wallet: .* overdrawn"),
        (a_repeated_verdict_is_booked_again, "sql:"),
        (the_ledger_loses_its_credits, "audit:"),
        (a_lost_debit_is_never_refunded, "cash-out:"),
        (idle_chips_stay_at_the_table, "cash-out:"),
    ],
)
def test_a_planted_bug_is_caught(plant, check, monkeypatch):
    plant(monkeypatch)
    failures = (simulate_wallet(seed, hands=20).failure or "" for seed in SEEDS)
    assert any(re.match(check, failure) for failure in failures)
