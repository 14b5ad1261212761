"""One actor reads every socket: none may harm another, and only a crowd is made to wait."""

import socket
from contextlib import ExitStack, aclosing

import pytest
import trio
from trio.testing import wait_all_tasks_blocked
from wsproto.frame_protocol import FrameProtocol

from poker.web import reader as reader_module
from poker.web.reader import MOST_READS_EACH, Reader
from poker.web.websocket import WebSocket
from tests.kit.live import live_server
from tests.kit.player import guest, play_hand, seat_all

PAUSE_S = 0.02
CROWD = 20


class Speaker:
    def __init__(self, stack):
        self.near, self.far = map(stack.enter_context, socket.socketpair())
        self.heard, self.error = [], None

    def read(self):
        if (data := self.near.recv(100)) == b"poison":
            raise ValueError("poison")
        self.heard.append(data)
        return data == b"x"  # a move

    async def be_read(self, reader):
        try:
            await reader.wait(self.near, self.read)
        except ValueError as error:
            self.error = error


@pytest.fixture
async def reader(nursery, mock_clock, monkeypatch):
    monkeypatch.setattr(reader_module, "CROWD", CROWD)
    async with aclosing(Reader(PAUSE_S)) as reader:
        nursery.start_soon(reader.run)
        yield reader
        nursery.cancel_scope.cancel()
        with trio.CancelScope(shield=True):
            await wait_all_tasks_blocked()


@pytest.fixture
async def speakers(reader, nursery):
    with ExitStack() as stack:
        speakers = [Speaker(stack) for _ in range(2 * CROWD)]
        for speaker in speakers:
            nursery.start_soon(speaker.be_read, reader)
        await wait_all_tasks_blocked()
        yield speakers
        for speaker in speakers:
            reader.wake(speaker.near)


async def is_heard_at_once(speaker, words=b"x"):
    before = len(speaker.heard)
    speaker.far.send(words)
    await wait_all_tasks_blocked()
    return len(speaker.heard) > before


async def talk_for_a_second(mock_clock, speakers, times, words=b"x"):
    for _ in range(times):
        mock_clock.jump(1.01 / times)
        for speaker in speakers:
            speaker.far.send(words)
        await wait_all_tasks_blocked()


async def test_a_fault_in_one_socket_goes_to_its_own_task_alone(speakers):
    speakers[0].far.send(b"poison")
    assert await is_heard_at_once(speakers[1])
    assert [speaker.error is not None for speaker in speakers[:2]] == [True, False]
    assert not await is_heard_at_once(speakers[0])


async def test_a_fault_after_a_socket_has_ended_stops_nobody(reader, speakers, nursery, caplog):
    def end_and_fail():
        reader.wake(speakers[0].near)
        raise ValueError("As Kd")

    reader.wake(speakers[0].near)
    nursery.start_soon(reader.wait, speakers[0].near, end_and_fail)
    assert not await is_heard_at_once(speakers[0])
    assert await is_heard_at_once(speakers[1])
    assert "ValueError" in caplog.text and "As Kd" not in caplog.text


async def test_a_socket_is_left_unread_until_its_task_waits_again(reader, speakers, nursery):
    reader.wake(speakers[0].near)
    assert not await is_heard_at_once(speakers[0])
    nursery.start_soon(speakers[0].be_read, reader)
    await wait_all_tasks_blocked()
    assert speakers[0].heard == [b"x"]


async def test_a_crowd_waits_for_the_pause_and_no_longer_until_it_thins(speakers, mock_clock):
    await talk_for_a_second(mock_clock, speakers, 1)
    assert not await is_heard_at_once(speakers[0])
    mock_clock.jump(PAUSE_S * 1.01)
    await wait_all_tasks_blocked()
    assert speakers[0].heard == [b"x", b"x"]
    await talk_for_a_second(mock_clock, speakers[:3], 1)
    assert await is_heard_at_once(speakers[0])


@pytest.mark.parametrize(("many", "times"), [(CROWD - 1, 1), (2 * CROWD, MOST_READS_EACH + 1)])
async def test_a_few_people_or_many_quick_programs_never_wait(speakers, mock_clock, many, times):
    await talk_for_a_second(mock_clock, speakers[:many], times)
    assert await is_heard_at_once(speakers[0])


async def test_a_rush_of_anything_but_moves_is_no_crowd(speakers, mock_clock):
    await talk_for_a_second(mock_clock, speakers, 1, b"pong")
    assert await is_heard_at_once(speakers[0])


async def test_a_socket_counts_a_move_and_neither_a_pong_nor_another_request(
    reader, speakers, nursery, mock_clock, monkeypatch
):
    monkeypatch.setattr(reader_module, "CROWD", 0.5)
    near, far = speakers[1].near, speakers[1].far
    reader.wake(near)
    link, frames = WebSocket(near, b"", reader, None), FrameProtocol(client=True, extensions=[])

    async def receive():
        while await link.receive(lambda message: message == b"move"):
            pass

    async def makes_a_crowd(frame):
        mock_clock.jump(1.01)
        far.send(frame)
        await wait_all_tasks_blocked()
        return not await is_heard_at_once(speakers[0], b"pong")

    nursery.start_soon(receive)
    assert not await makes_a_crowd(frames.pong(b""))
    assert not await makes_a_crowd(frames.send_data("join"))
    assert await makes_a_crowd(frames.send_data("move"))


async def test_play_goes_on_after_the_reader_is_restarted(tmp_path, nursery):
    async with live_server(tmp_path) as (server, url):
        players = [await guest(nursery, url, name) for name in ("Ann", "Bob")]
        await seat_all(players)
        server.tree.supervisor.restart("reader")
        await play_hand(players)
        assert server.tree.supervisor.children["reader"].restarts == 1
        assert [player.close_code for player in players] == [None, None]
