import pytest

from poker.store.disk import Folder
from poker.store.frames import frame
from poker.store.journal import Journal, NewerJournal
from poker.store.records import Record

RECORDS = [Record("ABCDEF", 0, seq, seq, 0, None, ()) for seq in range(1, 21)]


def reopen(path, **options):
    journal, seen = Journal(Folder(path), segment_bytes=200, **options), []
    return journal, journal.open(seen.append), seen


@pytest.fixture
def segments(tmp_path):
    journal, _, _ = reopen(tmp_path)
    assert all(journal.append(record) for record in RECORDS)
    return sorted(tmp_path.glob("*.journal"))


def test_a_last_entry_torn_at_any_byte_is_dropped(tmp_path, segments):
    whole, last = segments[-1].read_bytes(), len(frame(RECORDS[-1]))
    for missing in range(1, last + 1):
        segments[-1].write_bytes(whole[:-missing])
        journal, distrust, seen = reopen(tmp_path)
        assert (distrust, seen) == (None, RECORDS[:-1])
        journal.append(RECORDS[-1])
        assert reopen(tmp_path)[2] == RECORDS


def test_a_flipped_bit_anywhere_is_damage_and_never_a_tear(tmp_path, segments):
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    last = files[segments[-1]]
    for at in range(len(last)):
        for path, data in files.items():
            path.write_bytes(data)
        segments[-1].write_bytes(last[:at] + bytes([last[at] ^ 0x10]) + last[at + 1 :])
        journal, distrust, _ = reopen(tmp_path)
        assert (bool(distrust), journal.size, journal.problem) == (True, 0, None)


def test_a_missing_segment_is_damage(tmp_path, segments):
    segments[1].unlink()
    assert "missing" in reopen(tmp_path)[1]


def test_trimming_keeps_all_from_the_position_on(tmp_path, segments):
    journal, _, _ = reopen(tmp_path)
    position = sum(len(frame(record)) for record in RECORDS[:12])
    journal.trim(position)
    seen = reopen(tmp_path)[2]
    assert seen == RECORDS[-len(seen) :]
    assert 8 <= len(seen) < 20


def test_a_disk_that_keeps_stalling_is_abandoned(tmp_path):
    ticks = iter(range(100))
    journal, _, _ = reopen(tmp_path, stopwatch=lambda: next(ticks))
    assert [journal.append(record) for record in RECORDS[:4]] == [True, True, True, False]
    assert "abandoned" in reopen(tmp_path)[1]


def test_a_really_full_disk_is_reported_and_raises_nothing(tmp_path):
    journal, _, _ = reopen(tmp_path)
    (tmp_path / f"{0:016d}.journal").symlink_to("/dev/full")
    assert not journal.append(RECORDS[0])
    assert journal.problem.startswith("the disk failed")


def test_a_journal_from_a_newer_release_is_refused_untouched(tmp_path, segments):
    (tmp_path / "mark.json").write_text('{"format": 2}')
    with pytest.raises(NewerJournal):
        reopen(tmp_path)
    assert all(path.exists() for path in segments)
