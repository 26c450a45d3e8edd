"""The current atlas, for the price of one small query."""

from pydantic import TypeAdapter
from sqlalchemy import text
from sqlalchemy.orm import Session

from armillary.domain.hosts.models import DIRECT
from armillary.domain.projects.atlas import Atlas, Chart

SURVEY_TOPIC = "survey"
"""Tells the indexer that a scan or a session may have brought a new place."""
CHART_JSON = TypeAdapter(Chart)
_IF_CHANGED = text("SELECT digest, CASE WHEN digest <> :known THEN value END FROM chart")
_latest = [("", Atlas(Chart(), DIRECT))]


def current_atlas(db: Session) -> Atlas:
    """`current_atlas(db).match(Site(host_id, cwd))` gives the place and the project of a folder."""
    known, atlas = _latest[0]
    digest, value = db.execute(_IF_CHANGED, {"known": known}).one()
    if value is not None:
        atlas = Atlas(CHART_JSON.validate_json(value), DIRECT)
        _latest[0] = digest, atlas
    return atlas
