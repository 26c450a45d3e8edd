"""The `shares` event."""

from armillary.domain.shares.schemas import TOPIC
from armillary.gateway.hub import Topic
from armillary.infra.schema import ApiModel

SHARES = Topic(TOPIC, changes=lambda _notices: ApiModel())
