"""The reader of request heads is held to h11."""

import random

import h11
import pytest

from poker.web.request_head import BadHead, read_head

USUAL = (
    b"POST /auth/guest?a=b HTTP/1.1\r\nHost: poker.test\r\nAccept: a\r\naccept:\tb \r\n"
    b"Content-Length: 12\r\nX-Empty:\r\n\r\nwhat follows"
)
PIECES = [
    *(bytes([byte]) for byte in b"\r\n\t :,+-0\0\x0b\x7f\x85\xa0\xb2"),
    *(b"", b"\r\n", b"\r\n ", b"\r\nHost: b", b"\r\nContent-Length: 3"),
    *(b"\r\nTransfer-Encoding: chunked", b"\r\nTransfer-Encoding: gzip"),
]


def as_h11_reads(data):
    parser = h11.Connection(h11.SERVER)
    parser.receive_data(data)
    request, headers = parser.next_event(), {}
    for name, value in request.headers:
        headers.setdefault(name.decode(), []).append(value.decode("latin-1"))
    line = request.method.decode(), request.target.decode(), request.http_version.decode()
    joined = {name: ",".join(values) for name, values in headers.items()}
    return line, joined, parser.trailing_data[0]


def test_no_damaged_head_is_taken_that_h11_reads_otherwise():
    dice, taken = random.Random(0), 0
    for _ in range(20_000):
        data = bytearray(USUAL)
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(data))
            data[at : at + dice.choice([0, 0, 1, 20])] = dice.choice(PIECES)
        try:
            head, rest = read_head(bytes(data))
        except BadHead:
            continue
        taken += 1
        line = head.method, head.target, head.version
        assert (line, head.headers, rest) == as_h11_reads(bytes(data))
    assert 1000 < taken < 19_000


@pytest.mark.parametrize(
    "lines", [b"X: a\r\n\t b", b"Cookie: a=\x01", b"Content-Length: 0\r\nContent-Length: 0"]
)
def test_rare_forms_are_read_as_h11_reads_them(lines):
    data = b"GET / HTTP/1.1\r\nHost: a\r\n" + lines + b"\r\n\r\n"
    assert read_head(data)[0].headers == as_h11_reads(data)[1]


def test_repeated_cookies_are_joined_as_cookies():
    head, _ = read_head(b"GET / HTTP/1.0\r\nCookie: a=1\r\nCookie: b=2\r\n\r\n")
    assert head.headers == {"cookie": "a=1; b=2"}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (b"", "needs a Host"),
        (b"Host: a\r\nHost: b\r\n", "only one Host"),
        (b"Host: a\r\nContent-Length: -1\r\n", "one whole number"),
        (b"Host: a\r\nTransfer-Encoding: gzip, chunked\r\n", "only Transfer-Encoding"),
    ],
)
def test_a_refusal_names_its_cause(lines, cause):
    with pytest.raises(BadHead, match=cause):
        read_head(b"POST / HTTP/1.1\r\n" + lines + b"\r\n")
