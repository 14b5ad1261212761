"""How a run is shown, and how a figure is held to its target."""

import sys


def cpu(report):
    return report.server.cpu_us_per_action


def at_most(label, ratio, most):
    return f"{label}: {ratio:.2f}x, for a target of {most:.3g}x", ratio <= most


def faultless(reports):
    errors = sum(report.errors for report in reports)
    return f"{errors} errors in {len(reports)} runs", not errors


def show(name, report):
    if not report.actions:
        sys.exit(f"{name}: no action was timed. {' '.join(report.error_examples)}")
    server = report.server
    print(
        f"  {name:<10} {report.tables:>5} tables {report.actions_per_second:>6.0f} actions/s"
        f" {cpu(report):>5.0f} µs each {server.memory_kb_per_socket:>5.1f} kB a socket"
        f" ({server.memory_mb:.0f} MB)  p50 {report.p50_ms:.2f} p99 {report.p99_ms:.2f}"
        f" max {report.max_ms:.0f} ms  server {server.cpu_percent:.0f}%"
        f" generator {report.generator_cpu_percent:.0f}%"
        + (f"  {report.actions / report.hands:.1f} actions a hand" if report.hands else ""),
        *[f"\n    {text}" for text in report.error_examples + report.warnings],
        flush=True,
    )
    return report
