"""The `sync` event, for a change too wide to describe."""

from armillary.gateway.hub import Topic
from armillary.infra import bus
from armillary.infra.schema import ApiModel

SYNC = Topic(bus.SYNC, changes=lambda _: ApiModel(), plain=lambda _: ApiModel())
