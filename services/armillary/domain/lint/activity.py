"""The two rules that need to know what agents have done."""

from collections.abc import Collection, Iterator

from sqlalchemy.orm import Session

from armillary.domain.lint.checking import Outcome, with_findings
from armillary.domain.lint.corpus import Corpus
from armillary.domain.lint.findings import ACTIVITY_RULES, Found, Offer, counted
from armillary.domain.lint.locating import Written
from armillary.domain.lint.reach import find_indexes
from armillary.domain.lint.roles import is_journal
from armillary.domain.lint.schemas import RuleId
from armillary.domain.lint.writing import link_to
from armillary.domain.staleness.citing import name_of
from armillary.domain.staleness.notes import stale_notes
from armillary.domain.use.together import used_together
from armillary.domain.vault.markdown import Target
from armillary.infra.clock import now_ms
from armillary.infra.settings import get_settings

NAMED_FILES = 3
SESSIONS_TOGETHER = 3


def with_activity(db: Session, outcome: Outcome, corpus: Corpus, rules: Collection[RuleId] = ACTIVITY_RULES) -> Outcome:
    found: list[Found] = []
    if "stale" in rules:
        found += _stale(db, corpus)
    if "unlinked-pair" in rules:
        found += _unlinked_pairs(db, corpus)
    return with_findings(outcome, corpus, found)


def _stale(db: Session, corpus: Corpus) -> Iterator[Found]:
    """Age alone is no finding, and nor is a journal, which records its day."""
    for note in stale_notes(db, now_ms()):
        if note.changes and note.path in corpus.prose and not is_journal(note.path):
            cited = [change.cited for change in note.changes]
            more = f" and {counted(len(cited) - NAMED_FILES, 'more file')}" if cited[NAMED_FILES:] else ""
            message = f"Agents have changed {', '.join(cited[:NAMED_FILES])}{more} since it was last edited"
            text = corpus.disk.text_of(note.path)
            words = cited[0] if cited[0] in text else name_of(cited[0])
            line = text.count("\n", 0, max(text.find(words), 0)) + 1
            yield Found("stale", note.path, message, line, words, weight=len(cited))


def _unlinked_pairs(db: Session, corpus: Corpus) -> Iterator[Found]:
    """Every session reads the index and `CLAUDE.md`, which says nothing of what belongs with them."""
    notes = corpus.prose - corpus.standalone - set(find_indexes(corpus, corpus.prose))
    notes = {path for path in notes if "unlinked-pair" not in corpus.sheets[path].skips}
    links = corpus.catalogue.targets
    for first, second, sessions in used_together(db, get_settings().vault, SESSIONS_TOGETHER):
        if {first, second} <= notes and second not in links[first] and first not in links[second]:
            in_markdown = {link.target.form for link in corpus.sheets[first].facts.links} == {"markdown"}
            like = Written(Target(corpus.sheets[second].facts.title, "markdown" if in_markdown else "wiki"), 1)
            offer = Offer(link_to(corpus, first, second, like), second, "link")
            message = f"{counted(sessions, 'session')} used both this and {second}"
            yield Found("unlinked-pair", first, message, offers=[offer], related=[second], weight=sessions)
