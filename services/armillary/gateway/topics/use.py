"""The `use` event. What an agent does to a note's own file comes as `files`."""

from armillary.domain.use.schemas import UseChanged
from armillary.domain.whisper.uses import TOPIC
from armillary.gateway.hub import Topic

USE = Topic(TOPIC, changes=lambda _: UseChanged(), seconds=0.5)
