"""Long checks run small by default. `make soak` runs those marked `soak` at full size."""

import os

import pytest

SOAK = os.environ.get("POKER_SOAK") == "1"


def soak_only(test):
    """For a check that has no small version, and that CI's ten minutes have no room for."""
    return pytest.mark.soak(pytest.mark.skipif(not SOAK, reason="only in `make soak`")(test))
