"""The restore in docs/backup.md, with the commands taken from that page."""

import re
from pathlib import Path

import trio

from poker.cli import backup
from tests.kit.live import live_server
from tests.kit.player import act, guest, http, play_hand, seat_all

PAGE = Path(__file__).parents[2] / "docs" / "backup.md"


async def test_a_restored_table_is_as_in_the_copy_with_its_open_hand_void(
    tmp_path, nursery, monkeypatch
):
    steps, copy = re.search(r"```sh\n(rm .*\ncp (\S+) .*)\n", PAGE.read_text()).groups()
    monkeypatch.chdir(tmp_path)
    async with live_server(tmp_path / "data") as (server, url):
        players = [await guest(nursery, url, name) for name in ("Ann", "Bob")]
        ann, code = players[0], await seat_all(players, actionSeconds=600)
        kept = await play_hand(players, lambda player: ("fold",))
        await act(players, "raise", 40)
        voided = ann.table.hand.id
        await server.tree.writer.flush()
        backup.command(Path(copy))
        await play_hand(players)
        await act(players, "raise", 40)
        version = ann.mirror.version

    await trio.run_process(steps, shell=True)
    async with live_server(tmp_path / "data") as (server, url):
        await ann.connect(nursery, url)
        await ann.join(code)
        assert "voided" in ann.table.room.alert
        assert ann.mirror.version > version
        stacks = {seat.seat: seat.stack + seat.bet for seat in ann.table.seats}
        assert stacks == {each["seat"]: each["stack"] for each in kept["stacks"]}
        hands = (await http("GET", f"{url}/tables/{code}/hands", ann.token)).json()["hands"]
        assert [hand["id"] for hand in hands] == [voided, kept["handId"]]
