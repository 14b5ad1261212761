"""The redactor: the only holder of a table's outboxes, and so the only way out of it."""

from collections import deque
from typing import Final

import trio

from poker.actors.feed import MAX_OWED, Feed, RedactorMessage, Reply, Update, Viewer, ViewerId
from poker.actors.house import House
from poker.actors.mailbox import Mailbox
from poker.actors.odds import Question, question
from poker.actors.supervisor import Actor
from poker.protocol import messages
from poker.protocol.edition import Edition, encode

CHAT_LINES: Final = 30


class Redactor(Actor):
    kind = "redactor"
    mailbox: Mailbox[RedactorMessage]

    def __init__(self, feed: Feed, house: House, odds: Mailbox[Question]) -> None:
        code = feed.latest.room.code
        self.name, self.parent = f"redactor:{code}", "lobby"
        self.mailbox = feed.mailbox
        self._feed = feed
        self._clock, self._tally = house.clock, house.tally
        self._odds = odds
        self._viewers: dict[ViewerId, Viewer] = {}
        self._chat: deque[messages.Chat] = deque(maxlen=CHAT_LINES)
        self._edition: Edition | None = None

    async def run(self) -> None:
        if self._edition is not None:  # restarted
            self._start_over()
        while True:
            match message := await self.mailbox.receive():
                case Update():
                    self._publish(message)
                case Viewer():
                    self._viewers[message.id] = message
                case messages.Chances():
                    self._pass_on(message)
            self.mailbox.done()
            if self._feed.owed is not None:
                self._start_over()

    def interrupted(self, message: RedactorMessage) -> bool:
        owed = [message.reply] if isinstance(message, Update) and message.reply else []
        self._feed.owed = owed + (self._feed.owed or [])
        return False

    def stopped(self) -> None:
        for message in self.mailbox.take(len(self.mailbox)):
            if isinstance(message, Viewer):  # or its join would never be answered
                self._viewers[message.id] = message
        self._hang_up()

    def _publish(self, update: Update) -> None:
        """Give each viewer one batch. All are made before any is sent, so a crash sends none."""
        reply = update.reply
        edition = Edition(update.table, update.events, self._edition)
        batches: dict[ViewerId, list[bytes]] = {}
        if edition.has_news:
            for viewer in self._viewers.values():
                if viewer.you and not viewer.moved_on:
                    viewer.you, batches[viewer.id] = edition.news(viewer.you, self._clock.now_ts)
        if reply:
            self._answer(reply, edition, batches)
        asked = question(edition, self.mailbox) if update.events else None
        self._send(edition, batches, [reply] if reply else [])
        self._chat += edition.chat
        if asked:
            self._odds.offer(asked)

    def _start_over(self) -> None:
        """Skip what is waiting, send everyone the whole state, and answer all who are owed."""
        queued: list[Reply] = []
        for message in self.mailbox.take(len(self.mailbox)):
            if isinstance(message, Viewer):
                self._viewers[message.id] = message
            elif isinstance(message, Update) and message.reply:
                queued.append(message.reply)
        owed = self._feed.owed = queued + (self._feed.owed or [])
        if len(owed) >= MAX_OWED:
            self._hang_up()
        edition = Edition(self._feed.latest, (), None)
        batches: dict[ViewerId, list[bytes]] = {}
        for viewer in self._viewers.values():
            if viewer.you and not viewer.moved_on:
                batches[viewer.id] = self._sync(viewer, edition)
        for reply in owed:
            self._answer(reply, edition, batches)
        self._send(edition, batches, owed)
        self._feed.owed = None

    def _answer(self, reply: Reply, edition: Edition, batches: dict[ViewerId, list[bytes]]) -> None:
        viewer = self._viewers.get(reply.viewer)
        if viewer is None:
            return
        ack = [encode(reply.ack)] if reply.ack else []
        news = batches.get(viewer.id, [])
        if reply.then == "admit" and not viewer.moved_on:
            batches[viewer.id] = news + ack + self._sync(viewer, edition)
        elif reply.then == "sync" and not viewer.moved_on:
            batches[viewer.id] = news + self._sync(viewer, edition) + ack
        else:
            batches[viewer.id] = news + ack

    def _sync(self, viewer: Viewer, edition: Edition) -> list[bytes]:
        viewer.you, batch = edition.sync(viewer.user_id, self._clock.now_ts(), tuple(self._chat))
        return batch

    def _send(
        self, edition: Edition, batches: dict[ViewerId, list[bytes]], replies: list[Reply]
    ) -> None:
        self._edition = edition
        for viewer_id, batch in batches.items():
            if batch:
                self._viewers[viewer_id].outbox.send(batch)
        for reply in replies:
            if reply.acted_at is not None:
                self._tally.count_action(trio.current_time() - reply.acted_at)
            if reply.then == "dismiss":
                self._viewers.pop(reply.viewer, None)

    def _pass_on(self, chances: messages.Chances) -> None:
        hand = self._edition.view.hand if self._edition else None
        if hand and not hand.over and (hand.id, hand.board) == (chances.hand_id, chances.board):
            batch = [encode(chances)]
            for viewer in self._viewers.values():
                if viewer.you and not viewer.you.shut_out and not viewer.moved_on:
                    viewer.outbox.send(batch)

    def _hang_up(self) -> None:
        viewers, self._viewers = self._viewers, {}
        for viewer in viewers.values():
            if not viewer.moved_on:
                viewer.outbox.close(messages.RESTARTING, "restarting")
