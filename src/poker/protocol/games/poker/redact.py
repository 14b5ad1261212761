"""Who may see which card.

`visible_cards` is the only code outside the engine that reads a player's hole cards, and every
way out calls it: sockets, bots, the record, exports and proofs. A test holds us to that.
"""

from poker.engine.poker.state import PokerRound
from poker.engine.values import Card, SeatIndex, UserId
from poker.protocol.games.poker.proof import Proof, Prover


def visible_cards(
    current: PokerRound, viewer: UserId | None, *, in_record: bool = False
) -> dict[SeatIndex, tuple[Card | None, ...]]:
    """The hole cards that `viewer` may see, by seat. `None` is the public.

    A seat is absent unless the viewer was dealt its cards or they have been exposed. The seed of
    a finished hand at an open table is public, so `in_record` that hand hides nothing.
    """
    everything = in_record and seed_is_public(current)
    visible: dict[SeatIndex, tuple[Card | None, ...]] = {}
    for entrant, player in zip(current.start.entrants, current.hand.players, strict=True):
        if everything or entrant.user_id == viewer:
            visible[player.seat] = player.cards
        elif True in player.exposed:
            pairs = zip(player.cards, player.exposed, strict=True)
            visible[player.seat] = tuple([card if up else None for card, up in pairs])
    return visible


def seed_is_public(current: PokerRound) -> bool:
    return current.start.rules.fairness == "open" and current.over


def proof_for(finished: PokerRound, viewer: UserId | None, prover: Prover | None = None) -> Proof:
    """Open the cards that `viewer` may see, and no others. Viewers may share a `prover`."""
    assert finished.over
    hand = finished.hand
    return (prover or Prover(finished.deck)).prove(
        hand.setup.seats,
        visible_cards(finished, viewer, in_record=True),
        hand.board,
        hand.second_board,
        finished.rabbit,
        open_seed=seed_is_public(finished),
        variant=hand.variant,
        double_board=hand.setup.double_board,
        second_rabbit=finished.second_rabbit,
    )
