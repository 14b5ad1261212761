"""For tests that plant a bug in the simulated server."""

from poker.simulation.faults import Faults


def only_these_faults(monkeypatch, *names):
    """A restart hides some bugs, and among all the faults they take many seeds to meet."""
    run = Faults.run

    async def narrowed(faults):
        faults.menu = {name: faults.menu[name] for name in names}
        await run(faults)

    monkeypatch.setattr(Faults, "run", narrowed)
