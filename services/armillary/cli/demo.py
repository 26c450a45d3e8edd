"""`armillary demo`."""

from datetime import timedelta
from typing import Annotated

import typer

from armillary.cli.attach import DataDir, stack_database
from armillary.domain.access.scopes import Scope
from armillary.infra.errors import UnavailableError
from armillary.infra.settings import get_settings


def demo(
    remove: Annotated[bool, typer.Option("--remove", help="Remove the simulated hosts and their sessions.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Play a simulated fleet of agents for about ten minutes."""
    import httpx

    from armillary.domain.access.tokens import create_token

    with stack_database(data_dir) as db:
        token = create_token(db, "armillary demo", Scope.OWNER, timedelta(seconds=30))
    settings = get_settings()
    url = f"http://127.0.0.1:{settings.port}" if settings.secrets_dir else settings.local_url
    try:
        with httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as client:
            reply = client.request("DELETE" if remove else "POST", f"{url}/api/demo")
    except httpx.HTTPError:
        raise UnavailableError(f"The gateway is not answering at {url}. Under Docker, run this in it.") from None
    if reply.is_error:
        raise UnavailableError(reply.json()["error"])
    print("The demo is removed." if remove else "The demo is playing. `armillary demo --remove` takes it away.")
