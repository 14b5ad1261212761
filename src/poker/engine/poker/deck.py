"""A deck that is committed to before the deal, and can be proved card by card afterwards.

The server shuffles 52 cards into slots and commits to each slot with a salt of its own, so that
opening one says nothing of another. The players' entropy then decides, in public, the order in
which the slots are dealt. docs/fairness.md specifies every byte: changing one would make stored
hands unverifiable, so a change needs a new `FORMAT`.

The commitment is the same whatever the game, which may be chosen after it. A short deck passes
over the slots that hold a two to a five, and its proof opens them.
"""

from collections.abc import Iterator
from hashlib import sha256
from itertools import chain, count
from typing import Final

from msgspec import Struct

from poker.engine.table.entries import Entropy
from poker.engine.table.seal import Seal
from poker.engine.values import Card, HandId

FORMAT: Final = 1
VARIANT_FORMAT: Final = 2  # the same bytes, in a proof that names its layout and its deck
SLOTS: Final = 52
HASH_BYTES: Final = 32


# Spelled out here because the format pins this order, whatever the rest of the engine prefers.
UNSHUFFLED: Final = tuple(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")
NOT_IN_SHORT_DECK: Final = UNSHUFFLED[:16]

_CARD_BYTES: Final = tuple(card.encode() for card in UNSHUFFLED)
_SALT_LABELS: Final = tuple(b"poker/1/salt" + bytes([slot]) for slot in range(SLOTS))
_INNER_PAD: Final = bytes(byte ^ 0x36 for byte in range(256))
_OUTER_PAD: Final = bytes(byte ^ 0x5C for byte in range(256))


class SealedDeck(Seal, frozen=True):
    """A shuffled deck. Its `commitments` may be made public too."""

    slots: bytes  # for each slot, its card's index in `UNSHUFFLED`
    commitments: bytes  # for each slot, `commit_to_card` of its salt and card


class DealtDeck(Struct, frozen=True, gc=False):
    """A sealed deck in dealing order: `cards[n]` is the card in slot `slot_order[n]`."""

    sealed: SealedDeck
    entropy: Entropy
    slot_order: bytes
    cards: tuple[Card, ...]

    def __repr__(self) -> str:
        return "DealtDeck(...)"


class _Hmac:
    """HMAC-SHA-256 that hashes its key once. A deck needs 54 under the same key."""

    __slots__ = ("_inner", "_outer")

    def __init__(self, key: bytes) -> None:
        block = (sha256(key).digest() if len(key) > 64 else key).ljust(64, b"\0")
        self._inner = sha256(block.translate(_INNER_PAD))
        self._outer = sha256(block.translate(_OUTER_PAD))

    def of(self, message: bytes) -> bytes:
        inner, outer = self._inner.copy(), self._outer.copy()
        inner.update(message)
        outer.update(inner.digest())
        return outer.digest()


class Salts(_Hmac):
    """Those of one deck, under its seed."""

    __slots__ = ()

    def of_slot(self, slot: int) -> bytes:
        return self.of(_SALT_LABELS[slot])


def seal(deck_key: bytes, nonce: bytes, hand_id: HandId) -> SealedDeck:
    """The deck that this key and nonce stand for. A nonce must never be dealt twice."""
    return _seal(_Hmac(deck_key).of(b"poker/1/seed" + nonce), nonce, hand_id)


def from_seed(seed: bytes, hand_id: HandId) -> SealedDeck:
    """The deck of a finished hand, which needs no key."""
    return _seal(seed, b"", hand_id)


def order(deck: SealedDeck, entropy: Entropy, *, short: bool = False) -> DealtDeck:
    slot_order = dealing_order(entropy)
    slots = deck.slots
    if short:
        slot_order = bytes([n for n in slot_order if slots[n] >= len(NOT_IN_SHORT_DECK)])
    return DealtDeck(deck, entropy, slot_order, tuple([UNSHUFFLED[slots[n]] for n in slot_order]))


def salt(deck: SealedDeck, slot: int) -> bytes:
    return Salts(deck.seed).of_slot(slot)


def commit_to_card(slot_salt: bytes, card: Card) -> bytes:
    return sha256(slot_salt + card.encode()).digest()


def commit_to_deck(commitments: bytes, hand_id: HandId) -> str:
    return sha256(b"poker/1/deck" + commitments + hand_id.encode()).hexdigest()


def dealing_order(entropy: Entropy) -> bytes:
    """The public permutation: which slot is dealt first, second, and so on."""
    mixed = b"".join([bytes([seat]) + bytes.fromhex(digits) for seat, digits in entropy])
    return _shuffle(_Hmac(sha256(b"poker/1/entropy" + mixed).digest()))


def _seal(seed: bytes, nonce: bytes, hand_id: HandId) -> SealedDeck:
    keyed = _Hmac(seed)
    slots = _shuffle(keyed)
    commitments = b"".join(
        [
            sha256(keyed.of(label) + _CARD_BYTES[card]).digest()
            for label, card in zip(_SALT_LABELS, slots, strict=True)
        ]
    )
    commit = commit_to_deck(commitments, hand_id)
    return SealedDeck(hand_id, nonce, seed, commit, slots, commitments)


def _shuffle(keyed: _Hmac) -> bytes:
    """Fisher-Yates. Bytes past the last whole multiple of the range are rejected: no bias."""
    items = bytearray(range(SLOTS))
    stream = _stream(keyed)
    for last in range(SLOTS - 1, 0, -1):
        size = last + 1
        limit = 256 - 256 % size
        for byte in stream:
            if byte < limit:
                pick = byte % size
                items[last], items[pick] = items[pick], items[last]
                break
    return bytes(items)


def _stream(keyed: _Hmac) -> Iterator[int]:
    blocks = (keyed.of(b"poker/1/shuffle" + block.to_bytes(4, "big")) for block in count())
    return chain.from_iterable(blocks)
