"""The `memory` event, which only says to refetch."""

from armillary.domain.memory.schemas import TOPIC, MemoryChanged
from armillary.gateway.hub import Topic

MEMORY = Topic(TOPIC, changes=lambda _notices: MemoryChanged(), seconds=0.3)
