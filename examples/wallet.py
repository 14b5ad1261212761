"""A whole wallet, as the reference for integrators. It needs only the standard library.

    python examples/wallet.py grant @ana:example.org 5000
    POKER_WALLET_TOKEN=... python examples/wallet.py run http://127.0.0.1:8000
    python examples/wallet.py balances

One rule keeps every unit safe: `decide` stores its verdict in the transaction that moves the
balance, and gives that same verdict ever after. With it, any step may fail, be repeated or be
cut short, on either side, and the next poll puts things right.
"""

import argparse
import http.client
import json
import os
import sqlite3
import sys
import time
import urllib.request
from typing import Any

SCHEMA = """
CREATE TABLE IF NOT EXISTS balances (name TEXT PRIMARY KEY, units INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS verdicts (
    guid TEXT PRIMARY KEY, ok INTEGER NOT NULL, reason TEXT, balance_after INTEGER NOT NULL
);
"""
NETWORK_ERRORS = (OSError, http.client.HTTPException, ValueError)


def open_wallet(path: str) -> sqlite3.Connection:
    wallet = sqlite3.connect(path, timeout=30, isolation_level=None)
    wallet.executescript(SCHEMA)
    return wallet


def grant(wallet: sqlite3.Connection, name: str, units: int) -> None:
    wallet.execute(
        "INSERT INTO balances VALUES (?, ?)"
        " ON CONFLICT (name) DO UPDATE SET units = units + excluded.units",
        (name, units),
    )


def decide(wallet: sqlite3.Connection, move: dict[str, Any]) -> dict[str, Any]:
    """Carry out a move, unless its GUID has been seen, and give the body for `settled`."""
    guid, name = move["guid"], move["matrix_user"]
    change = {"buyin": -1, "cashout": 1}[move["kind"]] * move["amount"]
    with wallet:
        wallet.execute("BEGIN IMMEDIATE")
        sql = "SELECT ok, reason, balance_after FROM verdicts WHERE guid = ?"
        if (verdict := wallet.execute(sql, (guid,)).fetchone()) is None:
            held = wallet.execute("SELECT units FROM balances WHERE name = ?", (name,)).fetchone()
            if held is None:
                verdict = (False, "You have no account at the wallet.", 0)
            elif held[0] + change < 0:
                verdict = (False, f"Your wallet holds only {held[0]:,}.", held[0])
            else:
                grant(wallet, name, change)
                verdict = (True, None, held[0] + change)
            wallet.execute("INSERT INTO verdicts VALUES (?, ?, ?, ?)", (guid, *verdict))
    ok, reason, balance_after = verdict
    return {"guid": guid, "ok": bool(ok), "reason": reason, "balance_after": balance_after}


def call(url: str, token: str, route: str, body: dict[str, Any] | None = None) -> Any:
    request = urllib.request.Request(
        f"{url.rstrip('/')}/api/games/escrow/{route}",
        data=None if body is None else json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=10) as reply:
        return json.load(reply)


def poll(wallet: sqlite3.Connection, url: str, token: str) -> None:
    for move in call(url, token, "pending"):
        try:
            call(url, token, "claim", {"guid": move["guid"]})
            verdict = decide(wallet, move)
            call(url, token, "settled", verdict)
        except NETWORK_ERRORS as error:  # never undo anything here: it will be offered again
            print(f"{move['guid']}: {error}", file=sys.stderr)
        else:
            said = verdict["reason"] or "done"
            print(f"{move['kind']} {move['amount']} {move['matrix_user']}: {said}", flush=True)


def run(wallet: sqlite3.Connection, url: str, token: str, every_s: float) -> None:
    while True:
        try:
            poll(wallet, url, token)
        except NETWORK_ERRORS as error:
            print(f"{url}: {error}", file=sys.stderr)
        time.sleep(every_s)


def main() -> None:
    parser = argparse.ArgumentParser(description="An example wallet for Trio Poker.")
    parser.add_argument("--file", default="wallet.db", help="its SQLite file")
    commands = parser.add_subparsers(dest="command", required=True)
    granting = commands.add_parser("grant", help="make units, and give them to a member")
    granting.add_argument("name", type=str.lower)
    granting.add_argument("units", type=int)
    commands.add_parser("balances", help="print what each member has")
    running = commands.add_parser("run", help="serve a poker server's buy-ins and cash-outs")
    running.add_argument("url")
    running.add_argument("--every", type=float, default=2, help="seconds between polls")
    given = parser.parse_args()

    wallet = open_wallet(given.file)
    if given.command == "grant":
        grant(wallet, given.name, given.units)
    elif given.command == "balances":
        for name, units in wallet.execute("SELECT name, units FROM balances ORDER BY name"):
            print(name, units)
    elif token := os.environ.get("POKER_WALLET_TOKEN"):
        run(wallet, given.url, token, given.every)
    else:
        parser.error("set POKER_WALLET_TOKEN to the poker server's")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
