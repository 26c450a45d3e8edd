"""The `hosts` event, which carries the whole list."""

from armillary.domain.hosts.roster import TOPIC, list_hosts
from armillary.domain.hosts.schemas import HostList
from armillary.gateway.hub import Topic
from armillary.infra.db import transaction


def _hosts(_notices: list[None]) -> HostList:
    with transaction() as db:
        return list_hosts(db)


HOSTS = Topic(TOPIC, changes=_hosts)
