"""The process that checks the vault for a gateway: a line of JSON in, a line of JSON out.

It keeps what it has read, and ends when its input closes or nobody has asked for a while.
"""

import os
import select
import signal
import sys
import time
from itertools import islice

import sqlalchemy

from armillary.domain.lint.activity import with_activity
from armillary.domain.lint.checking import Outcome, check, report_of
from armillary.domain.lint.schemas import LintPage, LintQuery
from armillary.domain.lint.survey import Survey
from armillary.domain.vault.models import IndexState, NoteRow
from armillary.infra.db import transaction
from armillary.infra.settings import get_settings

IDLE_S = 600
TIME_LIMIT_S = 300
MAX_NODES = 500
ACTIVITY_REST = 5
"""The rules about activity rest for this many times as long as they took, up to as many seconds."""


class Pages:
    def __init__(self) -> None:
        self._survey = Survey(get_settings())
        self._revision = -1
        self._of_files = self._outcome = Outcome(0, [])
        self._due = 0.0

    def page(self, query: LintQuery) -> LintPage:
        self._catch_up()
        chosen = [one for one in self._outcome.found if query.rule in (None, one.rule)]
        report = report_of(self._outcome, chosen[query.offset : query.offset + query.limit])
        ids = self._survey.corpus.catalogue.ids
        nodes = dict.fromkeys(ids[path] for one in chosen for path in (one.path, *one.related) if path in ids)
        return LintPage(**dict(report), total=len(chosen), nodes=list(islice(nodes, MAX_NODES)))

    def _catch_up(self) -> None:
        with transaction(snapshot=True) as db:
            revision = db.scalars(sqlalchemy.select(IndexState.revision)).one()
            changed = revision != self._revision
            rows = db.execute(sqlalchemy.select(NoteRow.path, NoteRow.digest)).all() if changed else []
        if changed:
            self._of_files = check(self._survey.refresh({row.path: row.digest for row in rows}))
            self._revision, self._due = revision, 0
        if (began := time.monotonic()) >= self._due:
            with transaction(snapshot=True) as db:
                self._outcome = with_activity(db, self._of_files, self._survey.corpus)
            self._due = time.monotonic() + ACTIVITY_REST * min(time.monotonic() - began, 1)


def main() -> None:
    # Whatever a library prints must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.nice(5)
    pages = Pages()
    while select.select([sys.stdin], [], [], IDLE_S)[0] and (line := sys.stdin.buffer.readline()):
        signal.alarm(TIME_LIMIT_S)
        replies.write(pages.page(LintQuery.model_validate_json(line)).model_dump_json().encode() + b"\n")
        replies.flush()
        signal.alarm(0)


if __name__ == "__main__":
    main()
