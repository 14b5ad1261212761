"""What an action costs: beside other servers, flat out, and at each of the other games."""

import math
from dataclasses import replace
from functools import partial
from itertools import chain, product
from operator import attrgetter
from statistics import median

from bench.load import release, servers
from bench.load.baselines import peer_command, relay_command
from bench.load.figures import at_most, cpu, faultless, show
from poker.cli.game_options import chosen_rules
from poker.engine.table.rules import DEFAULT_GAME
from poker.games import GAMES

NO_PAUSE = "no-pause"
OTHERS = NO_PAUSE, "peer", "relay", release.VERSION, "echo"
NEEDS = {"peer": peer_command, "relay": relay_command, release.VERSION: release.source}

rate = attrgetter("actions_per_second")
busy = attrgetter("server.cpu_percent")
memory = attrgetter("server.memory_kb_per_socket")
seating = attrgetter("server.cpu_us_per_player")
p50, p99 = attrgetter("p50_ms"), attrgetter("p99_ms")


def compare(plan, options):
    """One run of a server gives its CPU per action, its memory and the cost of its seating."""
    plan = replace(plan, lead_in_s=plan.seconds / 10)
    runs = by_turns(plan, options, options.against or OTHERS)
    targets = {"peer": 0.9, "relay": 1.25, release.VERSION: None}
    yield from rows(runs, "CPU per action, µs", cpu, targets)
    yield from rows(runs, "Memory per socket, kB", memory, {"relay": 0.6})
    yield from rows(runs, "p99 latency, ms", p99, {"relay": 2})
    yield from rows(runs, "CPU to seat a player, µs", seating, {release.VERSION: 1 / 3})
    yield faultless([*chain(*runs.values())])


def saturated(plan, options):
    """A tenth of the tables, where nobody thinks: each server goes as fast as it can."""
    plan = replace(plan, tables=math.ceil(plan.tables / 10), think_s=0, lead_in_s=plan.seconds / 10)
    runs = by_turns(plan, options, options.against or ("peer", release.VERSION))
    targets = {"peer": 1.2, "relay": None, release.VERSION: None}
    yield from rows(runs, "CPU per action when saturated, µs", cpu, targets)
    yield faultless([*chain(*runs.values())])


def games(plan, options):
    """The same actions a second on a tenth of the tables, so that even long rounds end."""
    tables = math.ceil(plan.tables / 10)
    think_s = plan.think_s * tables / plan.tables
    plan = replace(plan, tables=tables, think_s=think_s, lead_in_s=plan.seconds / 10)
    runs = {}
    for name, game in GAMES.items():
        rules = None if name == DEFAULT_GAME else chosen_rules(game, None, plan.seats)
        runs[name] = [show(name, servers.ours(replace(plan, rules=rules), options.paced))]
    print_medians(runs)
    yield faultless([*chain(*runs.values())])


def by_turns(plan, options, others):
    for name in NEEDS.keys() & others:
        NEEDS[name]()  # so that what is missing is named before anything has run
    release.compile_source(release.REPOSITORY / "src")
    measure = {
        "ours": partial(servers.ours, paced=options.paced),
        NO_PAUSE: partial(servers.without_pause, paced=options.paced),
        release.VERSION: partial(servers.released, paced=options.paced),
        "peer": servers.peer,
        "relay": servers.relay,
        "echo": servers.echo,
    }
    runs = {name: [] for name in ("ours", *others)}
    for _ in range(options.rounds):
        for name, reports in runs.items():
            reports.append(show(name, measure[name](plan)))
    print_medians(runs)
    return runs


def print_medians(runs):
    columns = {"actions/s": rate, "µs each": cpu, "p50 ms": p50, "p99 ms": p99}
    columns |= {"% of a core": busy, "kB a socket": memory}
    print(f"{'Medians':<16}", *[f"{title:>12}" for title in columns])
    for name, reports in runs.items():
        figures = [median(map(figure, reports)) for figure in columns.values()]
        print(f"       {name:<9}", *[f"{figure:>12,.1f}" for figure in figures], flush=True)


def rows(runs, label, figure, targets):
    """Ours to each other server that ran. Only our default settings are held to a target."""
    for name, own in product(targets, ("ours", NO_PAUSE)):
        if name not in runs or own not in runs:
            continue
        ours, theirs = (median(map(figure, runs[each])) for each in (own, name))
        line = f"{label}: {own} {ours:,.1f}, {name} {theirs:,.1f}"
        if figure is cpu:
            line += f" (p50/p99 {latency(runs[own])} and {latency(runs[name])} ms)"
        ratio = ours / theirs if theirs > 0 else math.inf
        if targets[name] is None or own == NO_PAUSE:
            print(f"       {line}: {ratio:.2f}x", flush=True)
        else:
            yield at_most(line, ratio, targets[name])


def latency(reports):
    return f"{median(map(p50, reports)):.1f}/{median(map(p99, reports)):.1f}"
