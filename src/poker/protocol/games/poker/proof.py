"""The proof of one deal, as one viewer may have it, and its two checks.

docs/fairness.md is the specification. static/js/games/poker/verify.js is the browser's own reading.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Hashable, Mapping
from typing import Final, Literal

from msgspec import UNSET, Struct, UnsetType, field
from msgspec.structs import replace

from poker.engine.poker import deck
from poker.engine.poker.deck import DealtDeck
from poker.engine.poker.layout import (
    MOST_SEATS,
    board_positions,
    hole_positions,
    second_board_positions,
)
from poker.engine.poker.variants import HOLDEM, Variant
from poker.engine.values import Card, HandId, SeatIndex

_HEX_32: Final = re.compile("[0-9a-fA-F]{64}")
_BASE64_SLOTS: Final = re.compile("[A-Za-z0-9+/]{2219}=")


class SeatEntropy(Struct, frozen=True, gc=False):
    seat: SeatIndex
    entropy: str


class Hole(Struct, frozen=True, gc=False):
    seat: SeatIndex
    cards: tuple[Card | None, ...]


class Opening(Struct, frozen=True, gc=False):
    slot: int
    card: Card
    salt: str


class Layout(Struct, frozen=True, gc=False, rename="camel"):
    hole_cards: int
    boards: int  # 2 is a double board, and not a second run


_HOLDEM: Final = Layout(2, 1)


class Proof(Struct, frozen=True, gc=False, rename="camel"):
    version: int
    hand_id: HandId
    deck_commit: str
    commitments: str  # the 52 slots' hashes, end to end, in base64
    openings: tuple[Opening, ...]
    entropy: tuple[SeatEntropy, ...]
    # The deal that is claimed.
    seats: tuple[SeatIndex, ...]  # in dealing order
    holes: tuple[Hole, ...]
    board: tuple[Card, ...]
    second_board: tuple[Card, ...] | None = None
    rabbit: tuple[Card, ...] = ()
    seed: str | None = None  # only at an open table
    # Only in version 2.
    layout: Layout | UnsetType = UNSET
    deck_kind: Literal["full", "short"] | UnsetType = field(default=UNSET, name="deck")
    second_rabbit: tuple[Card, ...] | UnsetType = UNSET

    def __repr__(self) -> str:
        return "Proof(...)"


class ProofCheck(Struct, frozen=True, gc=False):
    commitment: bool  # the openings match the commitment
    deal: bool  # the opened slots, permuted and dealt, are the deal that is claimed


class Prover:
    """Makes each viewer's proof of one hand, sharing between them what they both may see."""

    __slots__ = ("_commitments", "_dealt", "_entropy", "_opened", "_salts")

    def __init__(self, dealt: DealtDeck) -> None:
        self._dealt = dealt
        self._commitments = b64encode(dealt.sealed.commitments).decode()
        self._entropy = tuple([SeatEntropy(seat, digits) for seat, digits in dealt.entropy])
        self._salts = deck.Salts(dealt.sealed.seed)
        self._opened: dict[Hashable, tuple[Opening, ...]] = {}  # by all that decides them

    def prove(
        self,
        seats: tuple[SeatIndex, ...],
        holes: Mapping[SeatIndex, tuple[Card | None, ...]],
        board: tuple[Card, ...],
        second_board: tuple[Card, ...] | None,
        rabbit: tuple[Card, ...],
        *,
        open_seed: bool,
        variant: Variant = HOLDEM,
        double_board: bool = False,
        second_rabbit: tuple[Card, ...] = (),
    ) -> Proof:
        """Open exactly the cards given: `holes` is what this viewer may see.

        A second run has all five cards, and each rabbit is the undealt rest of its board.
        Raises ValueError if the deck has another card in any of those places, because opening
        that slot would show a card that nobody cleared.
        """
        sealed = self._dealt.sealed
        visible = tuple([Hole(s, holes[s]) for s in seats if s in holes and any(holes[s])])
        layout = Layout(variant.hole_cards, 2 if double_board else 1)
        opened, openings = self._opened, list[Opening]()
        for hole in visible:
            if (held := (layout, seats, hole)) not in opened:
                opened[held] = self._open(_hole_claims(*held))
            openings += opened[held]
        if (felt := (layout, seats, (board, second_board), (rabbit, second_rabbit))) not in opened:
            opened[felt] = self._open(_board_claims(*felt))
        openings += opened[felt]
        if variant.short:
            if "left out" not in opened:
                left_out = enumerate(deck.NOT_IN_SHORT_DECK)
                slots = [(sealed.slots.index(n), card) for n, card in left_out]
                opened["left out"] = self._openings(slots)
            openings += opened["left out"]
        proof = Proof(
            deck.FORMAT,
            sealed.round_id,
            sealed.commit,
            self._commitments,
            tuple(openings),
            self._entropy,
            seats,
            visible,
            board,
            second_board,
            rabbit,
            sealed.seed.hex() if open_seed else None,
        )
        if layout == _HOLDEM and not variant.short:
            return proof
        named = {"layout": layout, "deck_kind": "short" if variant.short else "full"}
        return replace(proof, version=deck.VARIANT_FORMAT, second_rabbit=second_rabbit, **named)

    def _open(self, claims: dict[int, Card] | None) -> tuple[Opening, ...]:
        if claims is None:
            raise ValueError("These seats and cards are not the shape of a deal.")
        dealt = self._dealt
        for position in claims:
            if dealt.cards[position] != claims[position]:
                raise ValueError("The cards to prove were not dealt from this deck.")
        return self._openings([(dealt.slot_order[at], claims[at]) for at in claims])

    def _openings(self, slots: list[tuple[int, Card]]) -> tuple[Opening, ...]:
        return tuple([Opening(slot, card, self._salts.of_slot(slot).hex()) for slot, card in slots])


def verify(proof: Proof) -> ProofCheck:
    """Make both checks. A malformed part fails the check that reads it, and never raises."""
    if proof.version not in (deck.FORMAT, deck.VARIANT_FORMAT):
        return ProofCheck(commitment=False, deal=False)
    return ProofCheck(commitment=_commitment_holds(proof), deal=_deal_holds(proof))


def _commitment_holds(proof: Proof) -> bool:
    if not _BASE64_SLOTS.fullmatch(proof.commitments):
        return False
    commitments = b64decode(proof.commitments)
    commit = deck.commit_to_deck(commitments, proof.hand_id)
    if commit != proof.deck_commit.lower():
        return False
    if len({opening.card for opening in proof.openings}) != len(proof.openings):
        return False
    if proof.seed is not None and not (
        _HEX_32.fullmatch(proof.seed)
        and deck.from_seed(bytes.fromhex(proof.seed), proof.hand_id).commit == commit
    ):
        return False
    return all(_opens(opening, commitments) for opening in proof.openings)


def _opens(opening: Opening, commitments: bytes) -> bool:
    if not (0 <= opening.slot < deck.SLOTS and opening.card in deck.UNSHUFFLED):
        return False
    if not _HEX_32.fullmatch(opening.salt):
        return False
    start = opening.slot * deck.HASH_BYTES
    committed = commitments[start : start + deck.HASH_BYTES]
    return deck.commit_to_card(bytes.fromhex(opening.salt), opening.card) == committed


def _deal_holds(proof: Proof) -> bool:
    named = (proof.layout, proof.deck_kind, proof.second_rabbit)
    if named.count(UNSET) != (3 if proof.version == deck.FORMAT else 0):
        return False
    boards, rabbits = (proof.board, proof.second_board), (proof.rabbit, proof.second_rabbit or ())
    claims = _claims(proof.layout or _HOLDEM, proof.seats, proof.holes, boards, rabbits)
    givers = [given.seat for given in proof.entropy]
    if claims is None or givers != sorted(set(givers)):
        return False
    if not all(0 <= e.seat < MOST_SEATS and _HEX_32.fullmatch(e.entropy) for e in proof.entropy):
        return False
    left_out = deck.NOT_IN_SHORT_DECK if proof.deck_kind == "short" else ()
    skipped = [opening for opening in proof.openings if opening.card in left_out]
    if sorted([opening.card for opening in skipped]) != sorted(left_out):
        return False
    order = deck.dealing_order(tuple((e.seat, e.entropy) for e in proof.entropy))
    slots = [slot for slot in order if all(slot != opening.slot for opening in skipped)]
    if max(claims, default=0) >= len(slots):
        return False
    dealt = sorted((slots[position], card) for position, card in claims.items())
    return dealt == sorted((o.slot, o.card) for o in proof.openings if o.card not in left_out)


def _claims(
    layout: Layout,
    seats: tuple[SeatIndex, ...],
    holes: tuple[Hole, ...],
    boards: tuple[tuple[Card, ...], tuple[Card, ...] | None],
    rabbits: tuple[tuple[Card, ...], tuple[Card, ...]],
) -> dict[int, Card] | None:
    """Which card is said to lie at each position from the top, or None if this is no deal."""
    claims = _board_claims(layout, seats, boards, rabbits)
    if claims is None or len({hole.seat for hole in holes}) != len(holes):
        return None
    for hole in holes:
        if (held := _hole_claims(layout, seats, hole)) is None:
            return None
        claims |= held
    return claims


def _hole_claims(
    layout: Layout, seats: tuple[SeatIndex, ...], hole: Hole
) -> dict[int, Card] | None:
    if hole.seat not in seats or len(hole.cards) != layout.hole_cards:
        return None
    positions = hole_positions(len(seats), seats.index(hole.seat), layout.hole_cards)
    return {at: card for at, card in zip(positions, hole.cards, strict=True) if card is not None}


def _board_claims(
    layout: Layout,
    seats: tuple[SeatIndex, ...],
    boards: tuple[tuple[Card, ...], tuple[Card, ...] | None],
    rabbits: tuple[tuple[Card, ...], tuple[Card, ...]],
) -> dict[int, Card] | None:
    players, each = len(seats), layout.hole_cards
    (board, second), (rabbit, second_rabbit) = boards, rabbits
    if not _is_clockwise(seats) or each not in (2, 4, 5) or layout.boards not in (1, 2):
        return None
    if len(board) not in (0, 3, 4, 5) or len(board) + len(rabbit) > 5:
        return None
    claims = dict(zip(board_positions(players, each), board + rabbit, strict=False))
    if layout.boards == 2:
        if second is None or (len(second), len(second_rabbit)) != (len(board), len(rabbit)):
            return None
        positions = second_board_positions(players, 0, each)
        claims.update(zip(positions, second + second_rabbit, strict=False))
    elif second_rabbit:
        return None
    elif second is not None:
        if len(board) != 5 or len(second) != 5:
            return None
        shared = next(n for n in (4, 3, 0) if board[:n] == second[:n])
        claims.update(zip(second_board_positions(players, shared, each), second, strict=True))
    return claims


def _is_clockwise(seats: tuple[SeatIndex, ...]) -> bool:
    """Once round the table: two seats or more in rising order, starting from any of them."""
    rising = sorted(set(seats))
    if len(rising) < 2 or rising[0] < 0 or rising[-1] >= MOST_SEATS:
        return False
    first = rising.index(seats[0])
    return list(seats) == rising[first:] + rising[:first]
