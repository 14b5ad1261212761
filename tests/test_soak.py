"""The runner behind `make soak`."""

import shlex
import sys

from scripts.soak import SERVER_SLOTS, Part, run_parts


def python(code):
    return shlex.join([sys.executable, "-c", code])


async def test_a_failed_part_is_named_and_shown_and_the_rest_go_on(tmp_path, capsys):
    parts = [
        Part("broken", python("raise SystemExit('no ' + 'good')"), SERVER_SLOTS),
        Part("server", python("import os; print('nice', os.nice(0))"), 1),
        Part("sums", python("import os; print('nice', os.nice(0))")),
    ]
    assert await run_parts(parts, tmp_path) == ["broken"]
    printed = capsys.readouterr().out
    assert "no good" in printed
    assert printed.index("FAILED broken") < printed.index("passed server")
    assert (tmp_path / "sums.log").read_text().endswith("nice 19\n")
