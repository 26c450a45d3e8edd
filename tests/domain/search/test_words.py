import pytest
from hypothesis import given
from hypothesis import strategies as st

from armillary.domain.search.query import parse_query
from armillary.domain.search.snippets import snippet_of, title_highlights
from armillary.domain.search.words import count_terms


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("running", "She runs."),
        ("buy", "She bought it."),
        ("8th", "8 May"),
        ("session_store", "src/auth/session_store.py"),
        ("SessionStore", "session-store"),
        ("auth/session_store.py", "`src/auth/session_store.py`,"),
        ("user id", "getUserById()"),
        ("getuserbyid", "getUserById"),
        ("http", "parseHTTPReply"),
        ("url", "URLs"),
        ("no-knead (rye", "no-knead rye"),
        ("cafe zurich", "Café Zu\u0308rich"),
        ("strasse lodz", "Straße Łódź"),
        ("ecole", "l’école"),
        ("Caroline's", "Caroline"),
        ("缓存", "部署之前必须清空缓存目录。"),
        ("猫", "我的猫很小"),
        ("docker", "用Docker部署"),
        ("データ", "ﾃﾞｰﾀベース"),
        ("검색", "검색을"),
        ("ภาษา", "ภาษาไทย"),
        ("हिन्दी", "हिन्दी भाषा"),
        ("192.168.1.10", "at 192.168.1.10:8123."),
        ("8123", "at 192.168.1.10:8123."),
        ("1000", "1,000"),
        ("256", "sha256"),
        ("C++", "in c++."),
        ("api", "ＡＰＩ"),
        ("🚀", "ship🚀"),
    ],
)
def test_what_is_typed_meets_what_was_written(typed, written):
    terms, found = parse_query(typed).terms, count_terms(written)
    assert terms
    assert max(terms, key=terms.get) in found
    assert len(terms.keys() & found.keys()) >= len(terms) - 1


def test_stop_words_count_only_when_there_is_nothing_else():
    assert list(parse_query("what is the plan").terms) == ["plan"]
    assert list(parse_query("The Who").terms) == ["the", "who"]


@pytest.mark.parametrize(("typed", "term"), [("runn", "run"), ("runni", "run"), ("fermentati", "ferment")])
def test_an_unfinished_word_reaches_a_stem_that_it_has_outgrown(typed, term):
    assert term in parse_query(typed, typing=True).completions


def test_a_space_finishes_a_word():
    assert parse_query("car", typing=True).prefixes == ("car",)
    assert parse_query("car ", typing=True).prefixes == ()


@given(st.text(st.characters(), max_size=40))
def test_any_text_gives_terms_that_can_be_stored(text):
    query = parse_query(text, typing=True)
    for term in (*query.terms, *count_terms(query.text)):
        assert term.split() == [term]
        assert b"\0" not in term.encode()


def marked(text, spans):
    units = text.encode("utf-16-le")
    return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in spans]


def test_a_snippet_shows_the_place_with_most_matches_and_counts_as_javascript_does():
    text = "A door. " + "filler " * 80 + "😀 the <b>Garage</b>\ndoors open " + "after " * 80
    snippet, spans = snippet_of(text, parse_query("garage door").terms.keys())
    assert marked(snippet, spans) == ["Garage", "doors"]
    assert "😀 the <b>Garage</b> doors" in snippet
    assert (snippet[0], snippet[-1]) == ("…", "…")
    assert len(snippet) <= 202


def test_only_the_matching_characters_of_a_run_are_marked():
    title = "清空缓存目录"
    assert marked(title, title_highlights(title, parse_query("缓存目").terms.keys())) == ["缓存目"]
