"""`poker rank`: the best hand among five to seven cards."""

from typing import Annotated

import typer

from poker.cli.output import JsonFlag, fail, out, print_json
from poker.engine.ranking import Ranking, rank
from poker.engine.values import Refusal


def command(
    cards: Annotated[
        list[str], typer.Argument(metavar="CARD", help="5 to 7 cards, such as As, 10c or TD.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Name the best five-card hand among 5 to 7 cards.

    Example: poker rank KS KH KD 3C 3D
    """
    try:
        ranking = rank(" ".join(cards))
    except Refusal as refusal:
        fail(refusal.message)
    if as_json:
        print_json(ranking_json(ranking))
        return
    out.print(ranking.name, style="bold")
    out.print(f"Best five    {' '.join(ranking.best)}")
    out.print(f"Category     {ranking.category} of 10")
    out.print(f"Description  {ranking.description}")


def ranking_json(ranking: Ranking) -> dict[str, object]:
    return {
        "name": ranking.name,
        "category": ranking.category,
        "description": ranking.description,
        "best": ranking.best,
    }
