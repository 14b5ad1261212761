"""Write static/demo/recording.json: `python scripts/record_demo.py`.

Six scripted players join the server's own actors, which run on a mock clock. The recording is
every message that one of them received, and after each batch the whole state as the server gave it.
"""

import json
import sys
from pathlib import Path

import trio
import trio.testing

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.kit.club import Club
from tests.kit.player import Player, on_the_clock

TARGET = Path(__file__).resolve().parents[1] / "static" / "demo" / "recording.json"
FORMAT = 1
CODE = "FELT42"
DECK_KEY = b"demo-256151"  # found by search: it deals the cards that the plot needs
VIEWER = "Alex"
STACKS = {VIEWER: 2000, "Maya": 1840, "Jonas": 420, "Priya": 2610, "Theo": 1300, "Lena": 1975}
FOLD, CALL, ALL_IN = ("fold",), ("call",), ("all-in",)
# For each hand, each player's moves in order. Whoever has none left folds.
PLOT = [
    {VIEWER: [("raise", 90), CALL], "Jonas": [CALL, ALL_IN], "Theo": [CALL, CALL, ALL_IN]},
    {
        VIEWER: [("raise", 60), ("raise", 70), CALL, CALL],
        "Priya": [CALL, CALL, CALL, CALL, ("raise", 220)],
    },
]
THINKING_S = {"fold": 0.9, "call": 1.5, "raise": 1.8, "all-in": 2.6}


async def take_down(viewer, second_tab, steps, moves):
    seen = len(viewer.heard)
    await viewer.do("state:resync")
    while True:
        await trio.sleep(0.001)  # the mock clock moves only once the whole batch has arrived
        heard, seen = viewer.heard[seen:], len(viewer.heard)
        await second_tab.do("state:resync")
        await trio.sleep(0.001)
        whole = second_tab.of("state:sync")[-1]
        messages = [message for message in heard if message["type"] != "ack"]
        move = {"move": moves.pop()} if moves else {}
        steps.append({"ts": whole["nowTs"], "messages": messages, "state": whole} | move)
        await viewer.until(lambda seen=seen: viewer.heard[seen:])


async def play(players, plot, viewers_moves):
    viewer, left = players[0], {name: list(moves) for name, moves in plot.items()}
    await viewer.until(lambda: viewer.table.hand and not viewer.table.hand.over)
    while True:
        await viewer.until(lambda: viewer.table.hand.clock or viewer.table.hand.over)
        if viewer.table.hand.over:
            break
        player = await on_the_clock(players)
        action, *to = left[player.name].pop(0) if left.get(player.name) else FOLD
        if action == "call" and not player.mirror.prompt.to_call:
            action = "check"
        await trio.sleep(THINKING_S.get(action, 1.2))
        if player is viewer:
            viewers_moves.append({"action": action, "to": to[0] if to else None})
        await player.act(action, *to)
        await trio.sleep(0.1)
    assert not any(left.values()), f"The hand ended before these moves: {left}"


async def record():
    club, steps, moves = Club(), [], []
    club.deck_key = DECK_KEY
    async with club.open(), trio.open_nursery() as nursery:
        players = [club.player(name) for name in STACKS]
        viewer, _, jonas, priya, theo, _ = players
        code = await viewer.create(seats=6, smallBlind=10, bigBlind=20, maxBuyIn=4000)
        for seat, player in enumerate(players):
            await player.sit(code, seat, STACKS[player.name])
        second_tab = club.connect(Player(viewer.user_id, VIEWER))
        await second_tab.join(code)
        await priya.do("chat:send", text="Shuffle up and deal!")
        await trio.sleep(3.5)
        nursery.start_soon(take_down, viewer, second_tab, steps, moves)

        await play(players, PLOT[0], moves)
        winners = [award.seat for award in viewer.table.hand.awards]
        assert len(set(winners)) == 2, "The shove must make two pots with different winners."
        await trio.sleep(2)
        await theo.do("chat:send", text="I had so many outs")
        await theo.do("player:rebuy", amount=2000)
        await trio.sleep(1.5)
        await jonas.do("chat:send", text="Never in doubt")
        await play(players, PLOT[1], moves)
        await trio.sleep(1)
        nursery.cancel_scope.cancel()
    lines = ",\n".join(json.dumps(step, separators=(",", ":")) for step in steps)
    return f'{{"format":{FORMAT},"steps":[\n{lines}\n]}}\n'.replace(code, CODE)


if __name__ == "__main__":
    TARGET.parent.mkdir(exist_ok=True)
    TARGET.write_text(trio.run(record, clock=trio.testing.MockClock(autojump_threshold=0)))
