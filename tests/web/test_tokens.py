"""Tokens are held to PyJWT, which made those of the first release."""

import hmac

import jwt
import msgspec

from poker.web.tokens import Claims, Signer

CLAIMS = Claims(sub="u1", sid="s1", name="Zoë 🂡", guest=True, iat=1, exp=2**40)
SIGNER, KEY = Signer(Claims, "secret", "access"), hmac.digest(b"secret", b"access", "sha256")


def test_each_reads_what_the_other_signs():
    fields = msgspec.to_builtins(CLAIMS)
    assert SIGNER.read(jwt.encode(fields, KEY, "HS256")) == CLAIMS
    assert jwt.decode(SIGNER.sign(CLAIMS), KEY, ["HS256"]) == fields


def test_a_token_that_is_changed_or_cut_anywhere_is_refused():
    token = SIGNER.sign(CLAIMS)
    for at, character in enumerate(token):
        assert SIGNER.read(token[:at]) is None
        assert SIGNER.read(token[:at] + "AB"[character == "A"] + token[at + 1 :]) is None


def test_our_own_signature_on_other_claims_is_refused():
    assert SIGNER.read(jwt.encode({"sub": "u1"}, KEY, "HS256")) is None
