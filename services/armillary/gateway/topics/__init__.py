"""The live events. A new one is a module here and a line in this list."""

from armillary.gateway.hub import Topic
from armillary.gateway.topics import agents, icons, vault

TOPICS: list[Topic] = [
    agents.AGENTS,
    icons.ICONS,
    vault.INDEX,
    vault.VAULT,
]
