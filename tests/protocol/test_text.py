import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from poker.engine.values import Refusal
from poker.protocol.text import clean_chat, clean_name

SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
HIDDEN = (
    "\0\u00ad\u034f\u061c\u200b\u200c\u200d\u200e\u202e\u2066\u2800\u3164\ufe0f\ufeff\U000e0041"
)


@pytest.mark.parametrize("hidden", HIDDEN, ids=ascii)
def test_hidden_characters_make_no_second_ana(hidden):
    assert clean_name(f"{hidden}A{hidden}na {hidden} Lima{hidden}") == "Ana Lima"
    with pytest.raises(Refusal, match="Choose a name"):
        clean_name(hidden)


@pytest.mark.parametrize(
    "name",
    [
        "Zoë O'Neil",
        "=1+1 <b>",
        "李雷",
        "Nguyễn",
        "علی\u200cرضا",  # noqa: RUF001
        "ශ්\u200dරී",
        "👩🏽\u200d🚀 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 🇧🇷 \U0001fae8",
        SCOTLAND,
        "x" * 24,
    ],
    ids=ascii,
)
def test_real_names_are_left_alone(name):
    assert clean_name(name) == name


def test_spacing_and_accents_have_one_form():
    assert clean_chat(" Zoe\u200b\u0308\u00a0\r\n\twins ") == "Zoë wins"
    assert clean_name("x" + "\u0334" * 50) == "x" + "\u0334" * 4


def test_lengths_are_limited():
    assert clean_chat("x" * 300)
    for clean, length in ((clean_name, 25), (clean_chat, 301), (clean_chat, 10**6)):
        with pytest.raises(Refusal, match="at most"):
            clean("x" * length)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(HIDDEN + " aé\u0301ع❤🔥1\u20e3", max_size=12))
def test_cleaning_twice_changes_nothing(typed):
    once = clean_chat("a" + typed)
    assert clean_chat(once) == once
