"""A player for tests, on a real socket or on an in-memory link."""

import json
from collections import defaultdict
from functools import partial
from itertools import count

import httpx
import trio
from trio_websocket import ConnectionClosed, connect_websocket_url

from poker.protocol.games.poker.mirror import PokerMirror

STAKES = {"smallBlind": 5, "bigBlind": 10, "minBuyIn": 10, "maxBuyIn": 2000}


class Hangup(Exception):
    pass


class Player:
    """Keeps every message that it receives: as text in `raw`, and decoded in `heard`."""

    def __init__(self, user_id, name, token=None, mirror=PokerMirror):
        self.user_id, self.name, self.token = user_id, name, token
        self.raw, self.heard, self.heard_at = [], [], []
        self.mirror = mirror()
        self.close_code = None
        self.transmit = None
        self._ids = count(1)
        self._by_type = defaultdict(list)
        self._acks = {}
        self._news = trio.Event()

    def hear(self, text):
        message = json.loads(text)
        self.raw.append(text)
        self.heard.append(message)
        self._by_type[message["type"]].append(message)
        self.heard_at.append(trio.current_time())
        self.mirror.feed(self.mirror.decode(text))
        if message["type"] == "ack":
            assert message["id"] not in self._acks, "a request was answered twice"
            self._acks[message["id"]] = message
        self._wake()

    def hung_up(self, code):
        self.close_code = self.close_code or code
        self._wake()

    def _wake(self):
        self._news.set()
        self._news = trio.Event()

    async def until(self, condition, patience=900):
        with trio.fail_after(patience):
            while not (met := condition()):
                if self.close_code:
                    raise Hangup(self.close_code)
                await self._news.wait()
        return met

    async def post(self, type, **fields):
        """Send a request without waiting, and return its id."""
        request_id = next(self._ids)
        await self.transmit(json.dumps({"type": type, "id": request_id, **fields}))
        return request_id

    async def answer_to(self, request_id):
        return await self.until(lambda: self._acks.get(request_id))

    async def ask(self, type, **fields):
        return await self.answer_to(await self.post(type, **fields))

    async def do(self, type, **fields):
        ack = await self.ask(type, **fields)
        assert ack["ok"], ack
        return ack

    async def refusal(self, type, **fields):
        ack = await self.ask(type, **fields)
        assert not ack["ok"], f"{type} was accepted"
        return ack["error"]["code"]

    async def create(self, **rules):
        return (await self.do("table:create", **STAKES | rules))["code"]

    async def join(self, code):
        syncs = len(self.of("state:sync"))
        await self.do("table:join", code=code)
        await self.until(lambda: len(self.of("state:sync")) > syncs)

    async def sit(self, code, seat, buy_in=1000, **ready):
        await self.join(code)
        await self.do("table:sit", seat=seat, buyIn=buy_in)
        await self.do("player:ready", ready=True, **ready)

    async def act(self, action, to=None):
        """Wait for this player's turn. "call" is a check where that is free."""
        prompt = await self.until(lambda: self.mirror.prompt)
        if action == "call" and not prompt.to_call:
            action = "check"
        if action == "all-in":
            action, to = ("raise", prompt.max_raise_to) if prompt.max_raise_to else ("call", None)
        await self.do(
            "player:action", handId=prompt.hand_id, turn=prompt.turn, action=action, to=to
        )

    def of(self, type):
        return self._by_type[type]

    def events(self, type):
        patches = self.of("state:patch")
        return [event for patch in patches for event in patch["events"] if event["type"] == type]

    @property
    def table(self):
        return self.mirror.table

    @property
    def seat(self):
        return next((seat for seat in self.table.seats if seat.user_id == self.user_id), None)

    @property
    def stacks(self):
        return {seat.seat: seat.stack for seat in self.table.seats}

    async def connect(self, nursery, url):
        """Open a real socket, or a new one after the last has closed."""
        headers = [(b"Authorization", f"Bearer {self.token}".encode())]
        address = url.replace("http", "ws") + "/ws"
        self.socket = socket = await connect_websocket_url(nursery, address, extra_headers=headers)
        self.close_code, self.mirror = None, type(self.mirror)()

        async def transmit(text):
            try:
                await socket.send_message(text)
            except ConnectionClosed as closed:
                raise Hangup(closed.reason.code) from None

        async def listen():
            try:
                while True:
                    self.hear(await socket.get_message())
            except ConnectionClosed as closed:
                if self.socket is socket:
                    self.hung_up(closed.reason.code)

        self.transmit = transmit
        nursery.start_soon(listen)
        return self


async def http(method, url, token=None, **options):
    headers = options.pop("headers", {}) | ({"Authorization": f"Bearer {token}"} if token else {})
    # No certificates are needed on loopback, and loading them is most of a request's cost.
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=30) as client:
        return await client.request(method, url, headers=headers, **options)


async def guest(nursery, url, name, mirror=PokerMirror):
    """Sign in to a real server, and connect."""
    reply = await http("POST", f"{url}/auth/guest", json={"displayName": name})
    body = reply.json()
    player = Player(body["user"]["id"], name, body["accessToken"], mirror)
    player.cookies = dict(reply.cookies)
    return await player.connect(nursery, url)


async def seat_all(players, buy_ins=None, **rules):
    """The first player hosts a new table, and everyone is dealt into its first hand."""
    host = players[0]
    code = await host.create(**rules)
    await host.join(code)
    await host.do("table:pause", paused=True)
    for seat, player in enumerate(players):
        await player.sit(code, seat, buy_ins[seat] if buy_ins else 1000)
    await host.do("table:pause", paused=False)
    for player in players:
        await player.until(lambda player=player: player.of("hand:dealt"))
    return code


def _to_act(players):
    hand = players[0].table.hand
    seat = hand.clock.seat if hand and hand.clock else None
    return next((p for p in players if seat is not None and p.mirror.you.seat == seat), None)


async def on_the_clock(players):
    """Wait for a decision, as the first player sees it, and return the player it is put to."""
    player = await players[0].until(lambda: _to_act(players))
    version = players[0].mirror.version
    await player.until(lambda: player.mirror.version >= version and player.mirror.prompt)
    return player


async def act(players, action, to=None):
    """Whoever is on the clock does this, and the first player sees it. Returns who it was."""
    player = await on_the_clock(players)
    await player.act(action, to)
    await players[0].until(lambda: players[0].mirror.version >= player.mirror.version)
    return player


async def play_hand(players, choose=lambda player: ("call",)):
    """Play until every player has seen one more result, and return it. None may leave the table."""
    watcher = players[0]
    results = len(watcher.of("hand:result"))
    while True:
        await watcher.until(lambda: watcher.of("hand:result")[results:] or _to_act(players))
        if ended := watcher.of("hand:result")[results:]:
            break
        await act(players, *choose(await on_the_clock(players)))
    for player in players:
        await player.until(partial(_has_result, player, ended[0]["handId"]))
    return ended[0]


def _has_result(player, hand_id):
    """Also true once the socket has closed, since no result will come."""
    return player.close_code or any(each["handId"] == hand_id for each in player.of("hand:result"))


async def seat_at_game(players, game, buy_in=500, **rules):
    """As `seat_all`, for a game other than poker. Each player needs a `GameMirror`."""
    host = players[0]
    code = (await host.do("table:create", game=game, **rules))["code"]
    await host.join(code)
    await host.do("table:pause", paused=True)
    for seat, player in enumerate(players):
        await player.sit(code, seat, buy_in if host.mirror.public.room.rules.max_buy_in else None)
    await host.do("table:pause", paused=False)
    for player in players:
        await player.until(lambda player=player: player.mirror.you.round_id)
    return code


async def move(player, **move):
    """Wait for this player's `game:prompt`, and answer it."""
    prompt = await player.until(lambda: player.mirror.prompt)
    await player.do("game:move", roundId=prompt.round_id, turn=prompt.turn, move=move)
