"""Hands played quickly over plain sockets, so that pages have something to show."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count

import trio

from tests.kit.player import guest, play_hand, seat_all


@dataclass
class Played:
    code: str
    hand_ids: list
    players: list


def play_hands(url, names, hands, buy_in=1000, afterwards=None, **rules):
    """The first name hosts. `afterwards(played, arrive)` may stage more before everyone leaves."""

    async def evening():
        dice = random.Random(1)

        def choose(player):
            prompt, roll = player.mirror.prompt, dice.random()
            if roll < 0.3 and prompt.to_call:
                return ("fold",)
            small_pot = player.table.hand.pot < buy_in // 12
            return ("raise", prompt.pot_raises[1]) if roll > 0.85 and small_pot else ("call",)

        async with trio.open_nursery() as nursery:
            players = [await guest(nursery, url, name) for name in names]
            code = await seat_all(players, [buy_in] * len(names), **rules)
            played, host = Played(code, [], players), players[0]
            for number in count(1):
                if number == hands:
                    await host.do("table:pause", paused=True)
                played.hand_ids.append((await play_hand(players, choose))["handId"])
                if number == hands:
                    break
            if afterwards:
                await afterwards(played, lambda name: guest(nursery, url, name))
            for player in players:
                await player.socket.aclose()
            nursery.cancel_scope.cancel()
        return played

    # Playwright's event loop has this thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(trio.run, evening).result()


def become(page, url, player):
    """Sign a browser in to the account of someone who played over a socket."""
    cookies = [{"name": name, "value": value} for name, value in player.cookies.items()]
    page.context.add_cookies([cookie | {"url": f"{url}/auth/"} for cookie in cookies])
