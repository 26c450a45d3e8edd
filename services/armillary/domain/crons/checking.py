"""What a job must be like before it is stored."""

import hashlib
import re
import unicodedata
from functools import cache
from zoneinfo import available_timezones

from armillary.domain.crons.patterns import check_pattern
from armillary.domain.crons.schedules import parse
from armillary.domain.crons.schemas import Expectations, Job, StoredJob
from armillary.infra.errors import InvalidInputError
from armillary.infra.schema import SLUG

MAX_ID = 100
MAX_PROMPT = {"agent": 65_536, "ask": 4000}


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in (available_timezones() | {"UTC"}) - {"localtime"}}


def zone_name(given: str) -> str:
    if name := _zones().get(given.lower()):
        return name
    raise InvalidInputError(f'timezone is not valid: there is no zone "{given}". Use a name such as Europe/Lisbon.')


def id_for(name: str) -> str:
    """Names that differ only in letters that a slug cannot hold must not replace each other's jobs."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(each))
    slug = re.sub(r"[^a-z0-9]+", "-", plain).strip("-")
    if slug and len(slug) <= MAX_ID and not any(each.isalnum() and not each.isascii() for each in plain):
        return slug
    return f"{slug[: MAX_ID - 9] or 'job'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def checked(job: Job) -> StoredJob:
    """With its id, and null for whatever was left empty."""
    job_id = job.id or id_for(job.name)
    if not re.fullmatch(SLUG, job_id) or len(job_id) > MAX_ID:
        raise InvalidInputError(
            f"id is not valid: use at most {MAX_ID} letters, digits, dots, dashes and underscores, "
            "with a letter or digit first."
        )
    parse(job.schedule)
    if not job.name:
        raise InvalidInputError("name is empty. Give the job one.")
    if not job.prompt.strip():
        raise InvalidInputError("prompt is empty. Say what the job should do.")
    if len(job.prompt) > MAX_PROMPT[job.kind]:
        raise InvalidInputError(f"prompt is too long: an {job.kind} job takes {MAX_PROMPT[job.kind]:,} characters.")
    if job.expect.output_matches:
        check_pattern(job.expect.output_matches)
    expect = Expectations(**{name: value or None for name, value in job.expect})
    tidied = {
        "id": job_id,
        "cwd": job.cwd or None,
        "skill": job.skill or None,
        "host": (job.host or None) if job.kind == "agent" else None,
        "timezone": zone_name(job.timezone) if job.timezone else None,
        "expect": expect,
    }
    return StoredJob(**dict(job) | tidied)
