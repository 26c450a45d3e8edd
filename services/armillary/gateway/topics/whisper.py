"""The `whisper` event, which only says to refetch."""

from armillary.domain.whisper.schemas import TOPIC, WhisperChanged
from armillary.gateway.hub import Topic

WHISPER = Topic(TOPIC, changes=lambda _notices: WhisperChanged())
