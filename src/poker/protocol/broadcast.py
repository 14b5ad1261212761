"""One transition, written up for its viewers: the public part once, then what is each one's own.

The version rises only when everyone has something to be told. A transition that changes nothing
public, such as a rebuy asked for in mid-round, sends no patch: even an empty one would be a tell.
"""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from poker.engine.table import state
from poker.engine.table.reducer import check_admission
from poker.engine.table.state import Event, Table
from poker.engine.values import Millis, Refusal, UserId
from poker.protocol import events, messages
from poker.protocol.events import Tagged
from poker.protocol.messages import Batch, encode
from poker.protocol.projection import Projection, tell
from poker.protocol.views import TableView, You


class Broadcast:
    """`news` and `sync` each return a viewer's new private state, and the messages to send.

    The private state is None for someone who may no longer be at the table.
    """

    __slots__ = (
        "_before",
        "_new_prompts",
        "_notices",
        "_only_play",
        "_personal",
        "_projection",
        "_prompts",
        "_public",
        "_seats_changed",
        "_stirred",
        "chat",
        "has_news",
        "table",
        "version",
        "view",
    )

    def __init__(
        self,
        projection: Projection[Any, Any],
        table: Table,
        last: "Broadcast | int",
        happened: tuple[Event, ...] = (),
    ) -> None:
        """`last` is the broadcast before this one, or the version at which to start afresh."""
        self.table = table
        self.view: TableView
        self.version: int
        self.chat: list[messages.Chat] = []
        self._projection = projection
        self._prompts: Mapping[UserId, bytes]
        self._new_prompts: Mapping[UserId, bytes] = {}
        self._public: Batch = ()
        self._notices: list[state.Notice] = []
        self._personal: Callable[[You, Batch], Batch] | None = None
        self._seats_changed: bool | None = None  # until someone who is shut out needs to know
        if isinstance(last, int):
            self._before = table
            self.version, self._only_play, self._stirred = last, False, True
            self.view, self._prompts = projection.public(table), projection.prompts(table)
        else:
            self._before = last.table
            self._follow(last, happened)
        self.has_news = bool(self._public or self._stirred or self._notices or self._new_prompts)

    @property
    def common_news(self) -> tuple[Batch, Mapping[UserId, bytes]] | None:
        """After most moves, all of `news` for whoever is not shut out: a batch, then any prompt."""
        if self._stirred or self._notices or self._personal:
            return None
        return self._public, self._new_prompts

    def news(self, was: You, now_ts: Callable[[], Millis]) -> tuple[You | None, Batch]:
        """Bring up to date a viewer who has had every broadcast so far."""
        you, batch = self._own_news(was, now_ts)
        return you, batch + self._notices_for(was.user_id) if self._notices else batch

    def sync(
        self, viewer: UserId, now_ts: Millis, chat: tuple[messages.Chat, ...]
    ) -> tuple[You | None, Batch]:
        """The whole state, and the viewer's prompt if they have a decision to make."""
        if barred := self._barred(viewer):
            return None, (encode(messages.TableError(barred)),)
        whole = self.whole_state(viewer, now_ts, chat)
        prompt, batch = self._prompts.get(viewer), (encode(whole), *_moved(whole.you))
        return whole.you, (*batch, prompt) if prompt else batch

    def whole_state(
        self, viewer: UserId, now_ts: Millis, chat: tuple[messages.Chat, ...] = ()
    ) -> messages.Sync[Any, Any, Any]:
        table, projection = self.table, self._projection
        you = projection.private(table, viewer)
        if you.shut_out:
            return messages.Sync(self.version, now_ts, self._seats_only(table), you)
        log = tell(projection, projection.history(table.round), table) if table.round else ()
        view = projection.for_sync(self.view, you)
        return messages.Sync(self.version, now_ts, view, you, tuple(log), chat)

    def _follow(self, last: "Broadcast", happened: tuple[Event, ...]) -> None:
        old, new, projection = last.table, self.table, self._projection
        self._only_play = only_play_differs(old, new)
        self._stirred = (
            old.room is not new.room
            or old.orders is not new.orders
            or (
                projection.private_may_differ(old.round, new.round)
                if old.round and new.round
                else old.round is not new.round
            )
        )
        patch = tell(projection, happened, new)
        if old.round is new.round and replace(old, entropy=new.entropy) == new:
            self.view, self._prompts = last.view, last._prompts
        else:
            if self._only_play:
                self.view = projection.public_after_play(last.view, old, new)
            else:
                self.view = projection.public(new)
            patch += self._settings(last.view)
            self._prompts = projection.prompts(new)
            self._new_prompts = dict(self._prompts.items() - last._prompts.items())
        self.version = last.version + bool(patch)
        if patch:
            self._public = (encode(messages.Patch(self.version, tuple(patch))),)
        self._read(happened)

    def _settings(self, old: TableView) -> list[Tagged]:
        new = self.view
        changes: list[Tagged] = []
        if self._only_play:  # so the same seats are taken
            for was, seat in zip(old.seats, new.seats, strict=True):
                if was is not seat and was != seat:
                    changes.append(events.SetSeat(seat))
        else:
            before = {seat.seat: seat for seat in old.seats}
            changes += [events.SetSeat(s) for s in new.seats if before.pop(s.seat, None) != s]
            changes += map(events.Vacated, before)
        if set_round := self._projection.set_round(old, new):
            changes.append(set_round)
        if old.room != new.room:
            changes.append(events.SetRoom(new.room))
        if old.next_deal != new.next_deal:
            changes.append(events.SetNextDeal(new.next_deal))
        return changes

    def _read(self, happened: tuple[Event, ...]) -> None:
        started = finished = False
        for event in happened:
            match event:
                case state.Started():
                    started = True
                case state.Finished():
                    finished = True
                case state.Said(user_id, name, text, ts):
                    self.chat.append(messages.Chat(user_id, name, text, ts))
                    self._public += (encode(self.chat[-1]),)
                case state.Notice() if event.to is not None:
                    self._notices.append(event)
        if started or finished:
            announcement = self._projection.announce(self.table, started, finished)
            self._public += announcement.public
            self._personal = announcement.personal

    def _own_news(self, was: You, now_ts: Callable[[], Millis]) -> tuple[You | None, Batch]:
        viewer, you = was.user_id, was
        if was.shut_out or (self._stirred and not self._only_play):
            you = self._projection.private(self.table, viewer)
            if self._barred(viewer) or you.shut_out != was.shut_out:
                return self.sync(viewer, now_ts(), ())
            if you.shut_out:  # they get no patches, and a sync with no change would be a tell
                changed = you != was or self._seats_have_changed()
                return self.sync(viewer, now_ts(), ()) if changed else (was, ())
        elif self._stirred:
            you = self._projection.private_after_play(was, self.table)
        own: Batch = () if you is was or you == was else (encode(messages.PlayerState(you)),)
        if self._personal:
            own = self._personal(you, own)
        if you.moved_to != was.moved_to:
            own += _moved(you)
        if viewer in self._new_prompts:
            own += (self._new_prompts[viewer],)
        return you, self._public + own

    def _seats_only(self, table: Table) -> TableView:
        view: TableView = self._projection.public(replace(table, round=None))
        return view

    def _seats_have_changed(self) -> bool:
        if self._seats_changed is None:
            self._seats_changed = self._seats_only(self._before) != self._seats_only(self.table)
        return self._seats_changed

    def _notices_for(self, viewer: UserId) -> Batch:
        own = [notice for notice in self._notices if notice.to == viewer]
        return tuple([encode(messages.PlayerNotice(notice.kind, notice.text)) for notice in own])

    def _barred(self, viewer: UserId) -> messages.Error | None:
        try:
            check_admission(self.table, viewer)
        except Refusal as refusal:
            return messages.Error(refusal.code, refusal.message)
        return None


def _moved(you: You) -> Batch:
    return (encode(messages.TournamentMoved(you.moved_to)),) if you.moved_to else ()


def only_play_differs(old: Table, new: Table) -> bool:
    """Whether the same round has merely moved on, as it does in most transitions."""
    return (
        old.round is not None
        and new.round is not None
        and old.round.start is new.round.start
        and old.room is new.room
        and replace(old, round=new.round, wait=new.wait) == new
    )
