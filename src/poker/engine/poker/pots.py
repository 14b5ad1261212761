"""From bets to pots, and from a pot to its winners' shares."""

from collections.abc import Sequence

from msgspec.structs import replace

from poker.engine.poker.hand_state import Event, Gathered, Hand, Phase, Player, Pot, Returned
from poker.engine.values import Chips


def gather(hand: Hand) -> tuple[Hand, tuple[Event, ...]]:
    """Close a betting round: return what nobody called, and make the pots."""
    called = sorted([player.bet for player in hand.players])[-2]
    events: list[Event] = []
    players = list(hand.players)
    live = with_chips = 0
    for index, player in enumerate(hand.players):
        if player.bet > called:
            back = player.bet - called
            events.append(Returned(player.seat, back))
            player = replace(player, stack=player.stack + back, paid=player.paid - back)
        if player.bet or player.last_action:
            player = replace(player, bet=0, last_action=None)
        if not player.folded:
            live += 1
            if player.stack:
                with_chips += 1
        players[index] = player

    # A round that was checked through changes no pot, and most rounds move no chip.
    unchanged = hand.pots and not called and len(hand.pots[0].seats) == live
    pots = hand.pots if unchanged else _make_pots(players, hand.setup.trim_antes)
    events.append(Gathered(pots))

    phase: Phase = "deal"
    if live == 1:
        phase = "settle"
    elif with_chips < 2 or len(hand.board) == 5:
        phase = "reveal"
    after = replace(hand, players=tuple(players), phase=phase, current_bet=0, pots=pots)
    return after, tuple(events)


def _make_pots(players: Sequence[Player], trim_antes: bool) -> tuple[Pot, ...]:
    """One pot for each different stake among the live players. Folded chips make no side pot."""
    stakes = [player.paid if trim_antes else player.paid - player.ante for player in players]
    live = [
        (stake, player.seat)
        for stake, player in zip(stakes, players, strict=True)
        if not player.folded
    ]
    levels = sorted({stake for stake, _ in live})
    total = sum([player.paid for player in players])
    pots = []
    potted = 0
    for level in levels:
        above = 0 if level == levels[-1] else sum([max(stake - level, 0) for stake in stakes])
        if amount := total - above - potted:
            pots.append(Pot(amount, tuple([seat for stake, seat in live if stake >= level])))
            potted += amount
    return tuple(pots)


def split(amount: Chips, ways: int) -> list[Chips]:
    """Equal shares, with the odd chips going one each to the first.

    >>> split(35, 3)
    [12, 12, 11]
    """
    share, odd = divmod(amount, ways)
    return [share + 1] * odd + [share] * (ways - odd)
