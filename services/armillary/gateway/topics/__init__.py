"""The live events. A new one is a module here and a line in this list."""

from armillary.gateway.hub import Topic
from armillary.gateway.topics import agents, assets, hosts, icons, sync, vault

TOPICS: list[Topic] = [
    agents.AGENTS,
    assets.ASSETS,
    icons.ICONS,
    hosts.HOSTS,
    sync.SYNC,
    vault.INDEX,
    vault.VAULT,
]
