"""The live events. A new one is a module here and a line in this list."""

from armillary.gateway.hub import Topic
from armillary.gateway.topics import (
    agents,
    assets,
    crons,
    files,
    hosts,
    icons,
    memory,
    needs,
    shares,
    sync,
    use,
    vault,
    whisper,
)

TOPICS: list[Topic] = [
    agents.AGENTS,
    assets.ASSETS,
    crons.CRONS,
    crons.OUTPUT,
    files.FILES,
    icons.ICONS,
    hosts.HOSTS,
    memory.MEMORY,
    needs.APPROVALS,
    needs.NEEDS,
    shares.SHARES,
    sync.SYNC,
    use.USE,
    vault.INDEX,
    vault.VAULT,
    whisper.WHISPER,
]
