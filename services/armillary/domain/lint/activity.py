"""The two rules that need to know what agents have done."""

from collections.abc import Collection, Iterator

from sqlalchemy.orm import Session

from armillary.domain.lint.checking import Outcome, with_findings
from armillary.domain.lint.corpus import Corpus
from armillary.domain.lint.findings import ACTIVITY_RULES, Found, counted
from armillary.domain.lint.roles import is_journal
from armillary.domain.lint.schemas import RuleId
from armillary.domain.staleness.citing import name_of
from armillary.domain.staleness.notes import stale_notes
from armillary.infra.clock import now_ms

NAMED_FILES = 3
SESSIONS_TOGETHER = 3


def with_activity(db: Session, outcome: Outcome, corpus: Corpus, rules: Collection[RuleId] = ACTIVITY_RULES) -> Outcome:
    found: list[Found] = []
    if "stale" in rules:
        found += _stale(db, corpus)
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
            yield Found("stale", note.path, message, text.count("\n", 0, max(text.find(words), 0)) + 1, words)
