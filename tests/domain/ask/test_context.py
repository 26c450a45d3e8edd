"""What goes with a question and what an answer may cite, on a folder indexed in this process."""

import pytest

from armillary.domain.ask.citations import check_citations, draft_html
from armillary.domain.ask.context import choose_sources
from armillary.domain.ask.conversations import save_exchange
from armillary.domain.ask.history import shareable_history
from armillary.domain.ask.passages import LABEL, NOTHING_FOUND, best_passages
from armillary.domain.ask.prompt import build_prompt, tokens
from armillary.domain.ask.schemas import Answer, Message, NoteRef
from armillary.infra.db import transaction
from tests.domain.search.conftest import vault  # noqa: F401
from tests.support.stack import write_files

NOTES = {
    "machine/garage.md": "The garage door is on port 8123. See [[router]], ![[Affair]] and [it](../Affair.md).",
    "machine/router.md": "A black box under the stairs.",
    "wiring.md": "# Wires of [[Affair.md|Affair]]\nBlue goes left, for the [[garage]].",
    "Affair.md": "---\nprivate: true\n---\nThe garage door hides a zebra. [[garage]]",
    "bread.md": "Rye doubles in six hours: 2*3*1 <b> `[[router]]`.",
    "C# tips.md": "Use records.",
    "a/twin.md": "One.",
    "b/twin.md": "Two.",
    "photo.png": b"png",
}
FILLER = {f"filler/{number}.md": "Lorem ipsum dolor sit amet. " * 25 for number in range(12)}
SMALL, LARGE = 1000, 100_000


@pytest.fixture
def notes(vault, configure):  # noqa: F811
    configure(embedding_model="none")
    vault.write(NOTES | FILLER)
    return vault


def chosen(question, budget, history=()):
    with transaction() as db:
        scope, sources = choose_sources(db, question, history, budget)
    return scope, [source.note.path for source in sources], build_prompt(question, [], sources, scope, budget).notes


def exchange(question, answer):
    return [Message(role="user", content=question), Message(role="assistant", content=answer)]


def test_a_vault_goes_whole_if_it_fits_and_else_as_passages_with_their_neighbours(notes):
    assert chosen("port", LARGE)[:2] == ("vault", sorted({*NOTES, *FILLER} - {"Affair.md", "photo.png"}))
    assert chosen("port", SMALL)[:2] == ("excerpts", ["machine/garage.md", "machine/router.md", "wiring.md"])
    assert SMALL / 2 < tokens(chosen("lorem", SMALL)[2]) <= SMALL


def test_a_follow_up_is_searched_with_the_conversation_and_may_change_the_subject(notes):
    history = exchange("Which port has the door?", "8123, says [[C# tips]].")
    assert {"machine/garage.md", "C# tips.md"} <= set(chosen("Why that?", SMALL, history)[1])
    assert "bread.md" in chosen("And rye?", SMALL, history)[1][:2]


def test_a_private_note_is_not_sent_as_text_embed_neighbour_or_name(notes):
    for question, budget in (("garage door zebra", LARGE), ("garage door zebra", SMALL), ("stairs", SMALL)):
        sent = chosen(question, budget)[2]
        assert "8123" in sent
        assert "zebra" not in sent
        assert "Affair" not in sent


def test_a_note_made_private_is_withheld_at_once_and_so_are_answers_that_cited_it(notes):
    write_files(notes.root, {"machine/router.md": "---\nprivate: true\n---\nA black box under the stairs."})
    assert "black box" not in chosen("port stairs", LARGE)[2] + chosen("port stairs", SMALL)[2]
    kept = exchange("Bread?", "Rye, [[bread]].")
    with transaction() as db:
        assert shareable_history(db, exchange("Where?", "A black box, [[router]].") + kept).messages == kept


def test_an_answer_that_drew_on_a_note_now_private_is_not_sent_again_nor_one_that_was_told_of_it(notes):
    def answered(text, path, history):
        sources = [NoteRef(id=path, path=path, title="")]
        answer = Answer.model_construct(answer=text, sources=sources, provider="mock", model=None)
        with transaction() as db:
            save_exchange(db, None, "?", answer, shareable_history(db, history).used)
        return exchange("?", text)

    before = answered("Six hours.", "bread.md", [])
    uncited = answered("Under the stairs.", "machine/router.md", before)
    repeated = answered("As I said, the stairs.", "bread.md", before + uncited)
    write_files(notes.root, {"machine/router.md": "---\nprivate: true\n---\nA black box under the stairs."})
    after = answered("Rye.", "bread.md", before + uncited + repeated)
    with transaction() as db:
        assert shareable_history(db, before + uncited + repeated + after).messages == before + after


def test_an_answer_stays_when_its_note_is_moved_unless_that_made_it_private(notes):
    sources, said = [NoteRef(id="bread", path="bread.md", title="")], exchange("?", "Six hours.")
    answer = Answer.model_construct(answer="Six hours.", sources=sources, provider="mock", model=None)
    with transaction() as db:
        save_exchange(db, None, "?", answer, frozenset())
    (notes.root / "bread.md").unlink()
    notes.write({"kitchen/bread.md": NOTES["bread.md"]})
    with transaction() as db:
        assert shareable_history(db, said).messages == said
    notes.write({"kitchen/bread.md": "---\nprivate: true\n---\nRye."})
    with transaction() as db:
        assert shareable_history(db, said).messages == []


def test_citations_are_checked_against_the_index(notes):
    answer = "[[GARAGE#Door|it]] [[b/twin.md]] [[C# tips]] [[garage]] [[invented]] [[Affair]] `[[bread]]` [[#Top]]"
    with transaction() as db:
        cited = check_citations(db, answer)
    assert [note.path for note in cited.citations] == ["machine/garage.md", "b/twin.md", "C# tips.md"]
    assert cited.unresolved == ["invented", "Affair", "Top"]
    assert '<a class="wikilink" href="#/brain/machine/garage.md?at=door">it</a>' in cited.html
    assert '<span class="missing">invented</span>' in cited.html


def test_an_answer_embeds_nothing_loads_nothing_and_runs_nothing(notes):
    answer = (
        "![[router]] ![[photo.png]] ![x](https://example.com/a.png) <img src=photo.png onerror=alert(1)>\n\n"
        "<script>alert(1)</script>\n\n[x](javascript:alert(1)) note[^1]\n\n[^1]: ![[photo.png]]"
    )
    with transaction() as db:
        html = check_citations(db, answer).html
        assert [draft_html(db, f"See {tail}") for tail in ("[", "[[gar", "[[garage]")] == ["<p>See</p>"] * 3
    assert "#/brain/machine/router.md" in html
    assert not [word for word in ("src=", "black box", "<script", "javascript:", "onerror") if word in html]


def test_passages_are_labelled_cited_and_quoted_as_plain_text(notes):
    with transaction() as db:
        text, sources = best_passages(db, "rye", [])
        cited = check_citations(db, text)
        assert best_passages(db, "zebra", []) == (NOTHING_FOUND, [])
    assert text.startswith(LABEL)
    assert [note.id for note in sources] == [note.id for note in cited.citations] == ["bread"]
    assert "[[router]]" in cited.html
