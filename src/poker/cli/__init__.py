"""The `poker` command. Each subcommand is a module here with a function named `command`."""

import sys
from importlib import import_module

import typer

COMMANDS = (
    "serve",
    "top",
    "backup",
    "replay",
    "rank",
    "deal",
    "verify",
    "equity",
    "bots",
    "train",
    "loadtest",
    "simulate",
)


def main() -> None:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def poker() -> None:
        """A play-money Texas Hold'em server, and its tools. Start with: poker serve"""

    # Only the command that was asked for is imported, so `poker rank` never loads a web stack.
    asked = [name for name in sys.argv[1:2] if name in COMMANDS]
    for name in asked or COMMANDS:
        app.command(name)(import_module(f"poker.cli.{name}").command)
    app(prog_name="poker")
