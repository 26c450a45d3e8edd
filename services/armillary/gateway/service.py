"""The gateway process."""

from armillary.gateway.app import create_app
from armillary.infra.settings import get_settings
from armillary.infra.web import serve


def run() -> None:
    settings = get_settings()
    # In a container, `host` is where Docker publishes the port, and none of the container's own addresses.
    serve(create_app(), "0.0.0.0" if settings.secrets_dir else settings.host, settings.port)
