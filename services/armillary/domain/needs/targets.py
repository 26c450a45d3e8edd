"""The notification addresses, and sending to one through Apprise. An address is a secret: logs name it by number."""

import hashlib
import logging
import re
from dataclasses import dataclass, field

import structlog

from armillary.infra.settings import get_settings

log = structlog.get_logger()
SEND_SECONDS = 10
# An address may hold commas of its own, between recipients.
_BETWEEN = re.compile(r"[\s,]+(?=[A-Za-z][A-Za-z0-9+.-]*://)")
_LOG_ADDRESSES = ("apprise", "urllib3", "oauthlib", "requests_oauthlib")


@dataclass(frozen=True)
class Target:
    number: int
    url: str = field(repr=False)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.url.encode(errors="replace")).hexdigest()


def configured() -> list[Target]:
    setting = get_settings().notify_urls
    urls = (url.strip(", \t\r\n") for url in _BETWEEN.split(setting.get_secret_value() if setting else ""))
    return [Target(number, url) for number, url in enumerate(filter(None, urls), 1)]


def send(target: Target, title: str, body: str) -> bool:
    """Whether the service took it."""
    for name in _LOG_ADDRESSES:
        logging.getLogger(name).propagate = False
    # Only here, since it loads some hundred plugins, which most stacks never use.
    import apprise

    try:
        notifier = apprise.Apprise(asset=apprise.AppriseAsset(app_id="Armillary", app_desc="Armillary"))
        if not notifier.add(target.url):
            log.error("Apprise cannot read an address in ARMILLARY_NOTIFY_URLS", address=target.number)
            return False
        return bool(notifier.notify(body, title, body_format=apprise.NotifyFormat.TEXT, timeout=SEND_SECONDS))
    except Exception as error:  # Its message may quote the address.
        log.error("Apprise failed", address=target.number, error=type(error).__name__)
        return False
