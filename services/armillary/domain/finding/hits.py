"""Finds the sessions in which some step has every word of a query."""

from pydantic import Field
from sqlalchemy import text
from sqlalchemy.orm import Session

from armillary.domain.search.query import Query, parse_query
from armillary.domain.search.schemas import Span
from armillary.domain.search.snippets import snippet_of
from armillary.domain.search.stop_words import STOP_WORDS
from armillary.domain.search.words import count_terms
from armillary.domain.sessions.fold.view import project_name
from armillary.infra.schema import ApiModel

MAX_TERMS = 32
MAX_MATCHES = 5_000
MIN_PREFIX = 3

_FIND = text(f"""
    WITH matches AS MATERIALIZED (
        SELECT session_id, message, call, at FROM step_terms WHERE terms @@ CAST(:query AS tsquery)
        ORDER BY at DESC LIMIT {MAX_MATCHES}
    ), best AS (
        SELECT * FROM (
            SELECT DISTINCT ON (session_id) *, count(*) OVER (PARTITION BY session_id) AS matches
            FROM matches ORDER BY session_id, message IS NULL, at DESC
        ) each ORDER BY message IS NULL, at DESC LIMIT :limit
    )
    SELECT s.public_id AS session_id, h.name AS host, s.source, s.cwd, b.at, b.matches,
        coalesce('m' || b.message, 'c' || b.call) AS step, coalesce(m.kind, 'call') AS kind,
        coalesce(m.text, c.tool || ' ' || c.detail) AS text
    FROM best b JOIN sessions s ON s.id = b.session_id JOIN hosts h ON h.id = s.host_id
        LEFT JOIN messages m ON (m.session_id, m.number) = (b.session_id, b.message)
        LEFT JOIN tool_calls c ON (c.session_id, c.number) = (b.session_id, b.call)
    ORDER BY b.message IS NULL, b.at DESC
""")


class SessionHit(ApiModel):
    session_id: str
    host: str
    source: str
    project: str | None
    step: str = Field(description="The key of the matching entry in the session's trace.")
    kind: str = Field(description="`call`, or the kind of message, such as `prompt` or `reply`.")
    at: int
    matches: int = Field(description="How many of the session's steps match.")
    snippet: str
    highlights: list[Span]


class SessionHits(ApiModel):
    hits: list[SessionHit]


def _quoted(term: str) -> str:
    return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"


def _prefixes(query: Query) -> tuple[str, ...]:
    return tuple(prefix for prefix in query.prefixes[:1] if len(prefix) >= MIN_PREFIX)


def _tsquery(query: Query) -> str:
    """The parts of an identifier weigh less than the whole, and are not required."""
    clauses = []
    for term in [term for term, weight in query.terms.items() if weight == 1][:MAX_TERMS]:
        forms = [_quoted(term)]
        if term == query.last:
            forms += [*map(_quoted, query.completions), *(f"{_quoted(prefix)}:*" for prefix in _prefixes(query))]
        clauses.append(f"({' | '.join(forms)})")
    return " & ".join(clauses)


def find_sessions(db: Session, typed: str, limit: int) -> SessionHits:
    """One hit for each session: matches in what was said before those in calls, and then the latest first."""
    query, hits = parse_query(typed, typing=True), []
    if query.terms.keys() <= STOP_WORDS:
        return SessionHits(hits=[])
    for row in db.execute(_FIND, {"query": _tsquery(query), "limit": limit}).mappings():
        finished = {term for term in count_terms(row["text"]) if term.startswith(_prefixes(query))}
        snippet, highlights = snippet_of(row["text"], {*query.terms, *query.completions, *finished})
        hits.append(SessionHit(**row, project=project_name(row["cwd"]), snippet=snippet, highlights=highlights))
    return SessionHits(hits=hits)
