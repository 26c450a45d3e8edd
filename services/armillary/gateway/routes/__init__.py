"""The routes. A new noun is a module here and a line in this list."""

from armillary.gateway.routes import (
    agents,
    ask,
    assets,
    demo,
    events,
    flows,
    graph,
    hosts,
    icons,
    notes,
    search,
    sign_in,
    status,
)

ROUTERS = [
    agents.router,
    ask.router,
    assets.router,
    demo.router,
    events.router,
    flows.router,
    graph.router,
    hosts.router,
    icons.router,
    notes.router,
    search.router,
    sign_in.router,
    status.router,
]
