"""Table codes: six characters that survive being read aloud or copied from a screen."""

from typing import Final

from poker.engine.values import Refusal, TableCode

ALPHABET: Final = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # no I, L, O, 0 or 1
LENGTH: Final = 6


def code_from(noise: bytes) -> TableCode:
    """Spend 16 or more random bytes on a code."""
    number, letters = int.from_bytes(noise), []
    for _ in range(LENGTH):
        number, index = divmod(number, len(ALPHABET))
        letters.append(ALPHABET[index])
    return "".join(letters)


def read_code(typed: str) -> TableCode:
    code = "".join(typed.replace("-", " ").split()).upper()
    if len(code) != LENGTH or not set(code) <= set(ALPHABET):
        raise no_such_table()
    return code


def no_such_table() -> Refusal:
    return Refusal("no_such_table", "No table has that code. Check its six letters and digits.")
