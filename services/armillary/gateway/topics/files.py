"""The `files` event, which names the sessions whose files have changed."""

from armillary.domain.files.schemas import FilesChange
from armillary.domain.files.uses import TOPIC
from armillary.gateway.hub import Topic


def _merged(notices: list[list[str]]) -> FilesChange:
    return FilesChange(sessions=sorted({session for notice in notices for session in notice}))


FILES = Topic(TOPIC, changes=_merged, seconds=0.5)
