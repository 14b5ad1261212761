"""Random play at a table of any game, on the reducer and the projection alone.

Six people ask for anything, in any order, between every order that the server can give. After each
transition `check` holds the table to its invariants, and `check_secrecy` to its secrets.
"""

from collections import Counter
from random import Random

import msgspec
from msgspec.structs import replace

from poker.engine.table import backing, commands, reducer
from poker.engine.table.entries import End, Sitting, Start
from poker.engine.table.ledger import ledger
from poker.engine.table.room import Person, Winnings, is_bot
from poker.engine.table.rules import UNPACED, Pacing
from poker.engine.table.standard import GameMove
from poker.engine.table.state import Table
from poker.engine.values import DELETED_NAME, Refusal
from poker.protocol import messages
from poker.protocol.broadcast import Broadcast
from poker.protocol.requests import Ping, RequestDecoder, encode_request
from poker.protocol.spec import by_name
from poker.simulation.games import requests_for
from poker.store import documents
from poker.store.codec import Codec
from poker.store.records import Record
from poker.store.recovery import Recovered

KEY = b"a deck key"
DAILY_CAP = 30
PEOPLE = [Person(f"id-{name}", name) for name in ("Ann", "Bob", "Cy", "Di", "Ed", "Zed")]


class RandomPlay:
    def __init__(self, game, seed, *, secrecy=False, rules=lambda drawn: drawn):
        self.game, self.rng, self.secrecy = game, Random(seed), secrecy
        self.now, self.met = 1_000_000, Counter()
        self.people = requests_for(game, self.rng)
        self.people.user_ids = [person.id for person in PEOPLE]
        self._decoder, self._codec = RequestDecoder(by_name(game)), Codec(by_name(game))
        rules = rules(self.people.rules(self.rng.choice([2, 3, 5])))
        if seed % 3 == 0 and rules.has_chips and not rules.sit_and_go:
            rules = replace(rules, wallet=True, rake_percent=5)
        host = PEOPLE[0].id
        room = game.driver.room_type(code="ABCDEF", rules=rules, host=host, creator=host)
        self._pacing = self.rng.choice([UNPACED, Pacing()])
        self._journal, self._debited, self._sittings, self._seq = Recovered(), Counter(), {}, 0
        self._load(room, ())

    def step(self):
        rng, roll, who = self.rng, self.rng.random(), self.rng.choice(PEOPLE)
        prompted = [p for p in PEOPLE if p.id in self.mirrors and self.mirrors[p.id].prompt]
        bots = self.game.projection.prompts(self.table).keys() - {p.id for p in PEOPLE}
        self.now += rng.randrange(300)
        if who.id not in self.mirrors:
            self.ask(who, commands.Join(0, "ABCDEF"))
        elif prompted and roll < 0.35:
            who = rng.choice(prompted)
            self.ask(who, self.people.move(self.mirrors[who.id], 0.3))
        elif self.table.wait and not self.table.frozen and roll < (0.37 if prompted else 0.5):
            if prompted or not bots or roll < 0.2:
                self.wake()
        elif roll > 0.97:
            self._operate(who)
        else:
            mirror = self.mirrors[who.id]
            self.ask(who, (roll < 0.75 and self._to_play(mirror)) or self.people.anything(mirror))

    def ask(self, who, request):
        if isinstance(request, Ping):
            return
        request = self._decode(request)
        debit, amount = None, getattr(request, "buy_in", None)
        amount = request.amount if isinstance(request, commands.Rebuy) else amount
        if amount and self.table.room.rules.wallet:
            self._debited[who.id] += amount
            winnings = Winnings(0, DAILY_CAP) if self.table.room.rules.has_bank else None
            debit = commands.Debit(who.id, amount, self._debited[who.id], winnings)
        mirror, instead = self.mirrors.get(who.id), request
        if self.secrecy and isinstance(request, GameMove) and mirror.prompt:
            instead = self._decode(self.people.move(mirror, 0.3))

        def transition(table, viewer=who.id):
            """Outside poker a move may be a secret, so another viewer's twin is put another."""
            asked = request if viewer == who.id else instead
            return reducer.request(table, who, asked, self.now, debit)

        taken = self._take(transition, who)
        self.met[f"{'accepted' if taken else 'refused'} {request.__struct_config__.tag}"] += 1
        if taken and isinstance(request, commands.Join):
            if who.id in self.mirrors:  # a second tab, which is closed again
                self.order(commands.Disconnect(who.id))
            else:
                self._admit(who.id)
        elif taken and isinstance(request, commands.Leave):
            self._hang_up(who.id)

    def order(self, order):
        assert self._take(lambda table, viewer=None: reducer.order(table, order, self.now), None)
        self.met[type(order).__name__] += 1

    def wake(self):
        self.now = max(self.now, self.table.wait.until_ts)
        spare = self._seal() if reducer.needs_seal(self.table) else None
        self.order(commands.Wake(spare, stalled=self.rng.random() < 0.1))

    def close(self):
        """Any table can be closed: its round ends though nobody moves, and the wallet is repaid."""
        self.order(commands.Freeze(False))
        self.order(commands.Close())
        for _ in range(5000):
            if self.table.wait:
                self.wake()
        assert self.table.round is self.table.wait is None
        if self.table.room.rules.wallet:
            for user_id, total in self._debited.items():
                self.order(commands.Lapse(user_id, total))
            returned = sum(p.returned for p in backing.positions(self.table.room).values())
            assert returned + self.table.room.raked + self.table.room.bank == self._debited.total()

    def _to_play(self, mirror):
        """Whatever stands between this person and a round."""
        table, you, rules = mirror.public, mirror.you, mirror.public.room.rules
        seat = next((seat for seat in table.seats if seat.seat == you.seat), None)
        if you.petitions and you.user_id == table.room.host:
            return commands.Approve(0, you.petitions[0].user_id, self.rng.random() < 0.8)
        if you.user_id == table.room.host and table.room.paused and not table.room.held:
            return commands.Pause(0, False)
        if you.user_id == table.room.host and table.room.ended:
            return commands.LastRound(0, False)
        if seat is None:
            buy_in = self.rng.randint(rules.min_buy_in, rules.max_buy_in) or None
            return commands.Sit(0, self.rng.randrange(rules.seats), buy_in)
        if you.user_id == table.room.host and rules.has_chips and self.rng.random() < 0.1:
            short = self.rng.choice(table.seats)  # where rules about what one can afford go wrong
            return commands.Correct(0, short.user_id, self.rng.randint(1, 40) - short.stack)
        if self.people.is_out_of_chips(seat, rules) and self.rng.random() < 0.3:
            return commands.Rebuy(0, self.rng.randint(1, rules.max_buy_in))
        if seat.sitting_out:
            return self.people.ready(True)
        reaction = self.people.reaction(messages.Patch(0, ()), mirror)
        return reaction and reaction[0]

    def _operate(self, who):
        rng, table = self.rng, self.table
        if table.frozen:
            return self.order(commands.Freeze(False))
        if table.room.held:
            return self.order(commands.Hold(False))
        if table.stand_in_ts and rng.random() < 0.5:
            return self.order(commands.NameStandIn())
        if table.offers and rng.random() < 0.5:
            self.now = max(self.now, table.offers[0].until_ts)
            return self.order(commands.LapseOffers())
        match rng.randrange(14):
            case 0 | 1 | 2:
                self._restart()
            case 3 | 4:
                self._hang_up(who.id)
            case 5 if rng.random() < 0.2:
                self.order(commands.Evict(who.id))
                self.order(commands.Forget(who.id))
            case 6 if rng.random() < 0.3:
                self.order(commands.Drain())
            case 7 if table.room.rules.wallet:
                lapse = commands.Lapse(who.id, self._debited[who.id])
                self.order(rng.choice([lapse, commands.Reclaim(self.now - 20_000)]))
            case 8:
                self.order(commands.Freeze(True))
            case 9:
                self.order(commands.Void("The operator refunded it."))
            case 10:
                self.now += (by_ms := rng.choice([-20_000, 20_000]))
                self.order(commands.Shift(by_ms))
            case 11:
                self.order(commands.Rename(replace(who, name=rng.choice(PEOPLE).name)))
            case 12:
                self._hang_up(table.room.host)
            case _:
                self.order(commands.Hold(rng.random() < 0.3))

    def _restart(self):
        """As after `kill -9`: from the journal's bytes, the same round goes on."""
        before, saved = self.table, self._journal.tables["ABCDEF"]
        assert saved.room == before.room == self._codec.room(documents.write(saved.room))
        self._load(saved.room, saved.entries)
        if before.open_round and self.table.open_round:
            self.met["round restored"] += 1
            assert (self.table.round.start, self.table.turn) == (before.round.start, before.turn)
        else:  # it may have ended at once, if all that it waited for was someone who had left
            assert not before.open_round or self.table.round.id == before.round.id

    def _load(self, room, entries):
        self.table = Table(self.game.driver, room, self._pacing, self._seal())
        self.mirrors, self._last = {}, Broadcast(self.game.projection, self.table, 1)
        self._keep(reducer.restore(self.table, entries, KEY, self.now))

    def _decode(self, request):
        return self._decoder.decode(encode_request(request), self.game.driver.name)

    def _seal(self):
        return self.game.driver.seal(KEY, self.rng.randbytes(32), self.rng.randbytes(12).hex())

    def _admit(self, user_id):
        self.mirrors[user_id] = self._synced(self._last, user_id)

    def _hang_up(self, user_id):
        if self.mirrors.pop(user_id, None):
            self.order(commands.Disconnect(user_id))

    def _synced(self, broadcast, user_id):
        mirror = self.game.mirror()
        for text in broadcast.sync(user_id, self.now, ())[1]:
            mirror.feed(mirror.decode(text))
        return mirror

    def _take(self, transition, asker):
        change = _attempt(transition, self.table)
        if self.secrecy:
            self.check_secrecy(transition, change, asker)
        if isinstance(change, Refusal):
            return False
        self._keep(change)
        return not change.refusal

    def _keep(self, change):
        before, self.table, self._seq = self.table, change.table, self._seq + 1
        game, room = self.game.driver.name, change.table.room
        record = Record(room.code, 0, self._seq, 0, self.now, room, change.entries, game)
        self._journal.add(self._codec.record(msgspec.msgpack.encode(record)))
        last, self._last = self._last, self._broadcast(self._last, change)
        for user_id, mirror in list(self.mirrors.items()):
            you, batch = self._last.news(_private(last, user_id), lambda: self.now)
            if (common := self._last.common_news) and not _private(last, user_id).shut_out:
                assert batch == (*common[0], *filter(None, [common[1].get(user_id)]))
            seen = mirror.public, mirror.you
            for text in batch:
                assert b'"events":[]' not in text, "even an empty patch is a tell"
                mirror.feed(mirror.decode(text))
            if you is None:
                del self.mirrors[user_id]
            elif not you.shut_out:
                assert mirror.snapshot() == self._synced(self._last, user_id).snapshot()
            else:
                assert mirror.public == self._synced(self._last, user_id).public
                assert b"state:sync" not in b"".join(batch) or (mirror.public, mirror.you) != seen
        self.check(before, change)

    def _broadcast(self, last, change):
        return Broadcast(self.game.projection, change.table, last, change.events)

    def check(self, before, change):
        table, room, wait = change.table, change.table.room, change.table.wait
        assert self._last.view == self.game.projection.public(table), "a shortcut is wrong"
        assert sum(row.net for row in ledger(room)) == 0
        assert all(seat.stack >= 0 and seat.seat < room.rules.seats for seat in room.seats)
        assert [seat.seat for seat in room.seats] == sorted({seat.seat for seat in room.seats})
        assert len({seat.user_id for seat in room.seats}) == len(room.seats)
        assert room.hostless or room.host not in room.removed
        assert room.away_host not in (room.host, *room.removed, *table.present)
        assert {person.id for person in table.visitors} == set(table.present)
        names = [row.name.casefold() for row in ledger(room) if row.name != DELETED_NAME]
        assert len(set(names)) == len(names), "only deleted accounts share a name"
        assert not any(map(is_bot, room.removed))
        assert wait or not table.round, "nothing would ever move this table on"
        assert all(b.winnings.here <= DAILY_CAP for b in room.backers if b.winnings)
        assert room.turns >= before.room.turns
        assert not (table.draining and room.rounds > before.room.rounds)
        if table.open_round:
            assert room.open_round_id == table.round.id
            assert wait.kind in ("clock", "bank", "beat", "vote")
        # The record alone says where every chip is.
        for entry in change.entries:
            self.met["round"] += isinstance(entry, End)
            if isinstance(entry, Sitting):
                self._sittings[entry.sitting] = entry
            elif isinstance(entry, Start):
                assert not (before.room.paused or before.room.closed or before.room.ended)
        stays = self._sittings.values()
        brought = sum(stay.bought + stay.adjusted - (stay.cashed or 0) for stay in stays)
        assert brought == sum(seat.stack for seat in room.seats) + room.raked + room.bank

    def check_secrecy(self, transition, change, asker):
        """Change only what a viewer may not know, and the bytes sent to them are the same."""
        viewer, before = self.rng.choice(PEOPLE).id, self.table
        seed, sealed = self.rng.randbytes(32), before.next_seal
        public = {"round_id": sealed.round_id, "nonce": sealed.nonce, "commit": sealed.commit}
        twin = replace(before, next_seal=replace(self._seal(), **public))
        if before.round:
            seat = before.round.seat_of(viewer)
            twin = replace(twin, round=self.game.driver.disguise(before.round, seat, seed))
        self.met["disguised"] += twin.round != before.round
        real, other = (Broadcast(self.game.projection, each, 1) for each in (before, twin))
        assert real.sync(viewer, 0, ()) == other.sync(viewer, 0, ()), "a view holds a secret"

        # What happens next may turn up a secret, and then the two part. Otherwise they must not.
        twin_change = _attempt(lambda table: transition(table, viewer), twin)
        if isinstance(change, Refusal) or isinstance(twin_change, Refusal):
            if asker and asker.id == viewer:
                assert repr(change) == repr(twin_change), "a refusal gives away a secret"
            return
        after = change.table.round
        if after and self.game.driver.disguise(after, after.seat_of(viewer), seed) is after:
            return  # the seed has been published
        if change.table.room.rounds > before.room.rounds and not change.table.open_round:
            return  # dealt and ended at once, so its proof is of the other seal
        you = _private(real, viewer)
        real, other = self._broadcast(real, change), self._broadcast(other, twin_change)
        if (real.view, _private(real, viewer)) == (other.view, _private(other, viewer)):
            news = [each.news(you, lambda: 0) for each in (real, other)]
            assert news[0] == news[1], "an event holds a secret"


def _private(broadcast, user_id):
    return broadcast._projection.private(broadcast.table, user_id)


def _attempt(transition, table):
    try:
        return transition(table)
    except Refusal as refusal:
        return refusal


def play(game, seed, steps, **options):
    """Returns how often each thing was met."""
    table = RandomPlay(game, seed, **options)
    for _ in range(steps):
        table.step()
    table.close()
    return table.met
