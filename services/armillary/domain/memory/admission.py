"""What is refused before anything is decided: unfit text, secrets, and too many writes."""

import re

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from armillary.domain.memory.actors import Actor
from armillary.domain.memory.models import FactRow
from armillary.domain.memory.wording import tidy
from armillary.domain.sessions.models import SessionRow
from armillary.infra.clock import now_ms
from armillary.infra.errors import ArmillaryError, InvalidInputError
from armillary.infra.settings import get_settings
from armillary_companion.masking import mask

MAX_TEXT = 2_000
DAY = 86_400_000
SESSIONS_A_HOST = 5
"""A host's whole allowance, in quotas. It can report sessions at will, so theirs alone would bound nothing."""
# Masking knows secrets as programs print them. A fact may also tell one in a sentence.
_TOLD = re.compile(
    r"(?i:\b(?:password|passphrase|secret|token|api key)\b(?: (?:for|of|to|on)(?: [\w.-]+){1,4}?)? is:? )[\"'`]?"
    r"(?![A-Z_\d]+\b|(?i:base64|sha-?\d|[a-z]+-?256|argon2|\d+-))(?=[^\s/]*\d)(?=[^\s/]*[A-Za-z])[\w!@#%^&*+=-]{7,}(?![\w/])"
)


class QuotaError(ArmillaryError):
    status = 429


def refuse_secrets(text: str) -> None:
    if any(mask(form) != form or _TOLD.search(form) for form in (text, tidy(text))):
        raise InvalidInputError("That looks like a secret, so it was not stored. Say where the secret is kept instead.")


def admitted_text(text: str) -> str:
    if not (plain := tidy(text)):
        raise InvalidInputError("A fact needs some text.")
    if len(plain) > MAX_TEXT:
        raise InvalidInputError(f"A fact has at most {MAX_TEXT:,} characters. Split it, or write a note.")
    refuse_secrets(text)
    return plain


def check_quota(db: Session, actor: Actor) -> None:
    """Counts the lines themselves. Sessions that the server has not seen on that host share one quota."""
    if actor.is_person or actor.host is None:
        return
    quota, on_host = get_settings().memory_quota, SessionRow.host_id == actor.host_id
    recent = select(FactRow.session, func.count()).where(
        FactRow.host == actor.host, FactRow.created_at > now_ms() - DAY
    )
    counts = {session: count for session, count in db.execute(recent.group_by(FactRow.session))}  # noqa: C416
    if sum(counts.values()) < quota:
        return
    if sum(counts.values()) >= quota * SESSIONS_A_HOST:
        raise QuotaError(
            f"This host has used its quota of {quota * SESSIONS_A_HOST:,} facts a day. Try again tomorrow."
        )
    named = SessionRow.agent_session_id.in_([session for session in (*counts, actor.session) if session])
    real = set(db.scalars(select(SessionRow.agent_session_id).where(on_host, named)))
    used = counts.get(actor.session, 0) if actor.session in real else sum(n for s, n in counts.items() if s not in real)
    if used >= quota:
        raise QuotaError(f"This session has used its quota of {quota:,} facts a day (ARMILLARY_MEMORY_QUOTA).")
