"""Loaded into the server that `bench.calls` starts: SIGUSR2 starts cProfile, and then stops it."""

import cProfile
import os
import signal

profile = cProfile.Profile()


def start(*_):
    signal.signal(signal.SIGUSR2, stop)
    profile.enable()


def stop(*_):
    profile.disable()
    path = os.environ["PROFILE_TO"]
    profile.dump_stats(f"{path}.new")
    os.replace(f"{path}.new", path)


signal.signal(signal.SIGUSR2, start)
