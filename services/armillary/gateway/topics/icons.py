"""The `icons` event."""

from armillary.domain.icons.assignments import TOPIC, Icons, icons
from armillary.gateway.hub import Topic
from armillary.infra.db import transaction


def _all(_notices: list[None]) -> Icons:
    with transaction() as db:
        return icons(db)


ICONS = Topic(TOPIC, changes=_all, plain=_all)
