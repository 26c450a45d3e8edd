"""The rules that take a write for a contradiction."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armillary.domain.memory.conflicts import contradicts, subject_words


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("The mail relay listens on port 2525.", "The mail relay runs on port 25.", True),
        ("Never restart the relay.", "Restart the relay.", True),
        ("Use yarn, not npm.", "Use npm.", True),
        ("Drafts are kept for 2 weeks.", "We keep drafts for 30 days.", True),
        ("Drafts are kept for 2 weeks.", "We keep drafts for 14 days.", False),
        ("The staging relay is on port 25.", "The production relay is on port 26.", False),
        ("Relay 1 listens on port 25.", "Relay 2 listens on port 26.", False),
        ("Use yarn.", "Never use npm.", False),
        ("The relay is on port 25.", "The relay is also on port 587.", False),
        ("The relay is on port 25.", "The relay was on port 587.", False),
    ],
)
def test_only_one_subject_with_two_values_is_a_conflict(one, other, expected):
    assert contradicts(one, other) is contradicts(other, one) is expected


@given(st.text(st.sampled_from("abs 0129.:,/-%@#'é缓²٣"), max_size=40))
def test_any_text_can_be_read(text):
    assert all(len(word) <= 60 for word in subject_words(f"is {text} am; {text} days"))
    assert not contradicts(text, text)
