"""The gateway process."""

from armillary.gateway.app import create_app
from armillary.infra.settings import get_settings
from armillary.infra.web import serve


def run() -> None:
    serve(create_app(), get_settings().host, get_settings().port)
