"""The `needs` event, which carries the whole list when it has changed, and the `approvals` event."""

from typing import Any

from armillary.domain.approvals import lapsing
from armillary.domain.files import collisions
from armillary.domain.memory.schemas import TOPIC as MEMORY_TOPIC
from armillary.domain.needs.listing import TOPIC, list_needs
from armillary.domain.needs.schemas import NeedList
from armillary.domain.sessions import derived_rows
from armillary.gateway.hub import Topic
from armillary.infra.db import transaction
from armillary.infra.schema import ApiModel


class _Feed:
    """Busy sessions send many notices, and few of them change the list."""

    def __init__(self) -> None:
        self._sent: NeedList | None = None

    def change(self, _notices: list[Any]) -> NeedList | None:
        with transaction() as db:
            needs = list_needs(db)
        before, self._sent = self._sent, needs
        return None if needs == before else needs

    def fetch(self) -> NeedList:
        with transaction() as db:
            needs = list_needs(db)
        # If the list now changed back to what was last sent, this client would be left with a line that is gone.
        if needs != self._sent:
            self._sent = None
        return needs


FEED = _Feed()
_CAUSES = (derived_rows.TOPIC, lapsing.TOPIC, collisions.TOPIC, MEMORY_TOPIC)
# Nothing announces a service that died, or that time has passed.
NEEDS = Topic(TOPIC, changes=FEED.change, seconds=0.5, follows=_CAUSES, idle_seconds=5)
APPROVALS = Topic(lapsing.TOPIC, changes=lambda _: ApiModel())
