"""The ingest process."""

from urllib.parse import urlsplit

from armillary.infra.settings import get_settings
from armillary.infra.web import serve
from armillary.ingest.app import create_app


def run() -> None:
    address = urlsplit(get_settings().ingest_url)
    # Under compose the name stands for any of several containers, each on the internal network only.
    host = "127.0.0.1" if address.hostname == "127.0.0.1" else "0.0.0.0"
    serve(create_app(), host, address.port or 80)
