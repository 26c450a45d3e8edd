"""The live events. A new one is a module here and a line in this list."""

from armillary.gateway.hub import Topic
from armillary.gateway.topics import agents, hosts, icons, vault

TOPICS: list[Topic] = [
    agents.AGENTS,
    icons.ICONS,
    hosts.HOSTS,
    vault.INDEX,
    vault.VAULT,
]
