"""When the sender scans, and when it sends what it found."""

from __future__ import annotations

import gzip
import hashlib
import time
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from armillary_companion.errors import AwayError
from armillary_companion.scanning.scan import Scan
from armillary_companion.sending.sender import Sender
from armillary_companion.state import Config

VERSION = 1
RESCAN_SECONDS = 300
SLICE_SECONDS = 0.05


class _Round:
    """One scan, from its first file until the next is due."""

    def __init__(self, config: Config, repos: dict[str, str | None], epoch: object) -> None:
        self.grounds = (config, repos, epoch)
        self.scan = Scan(config)
        self.steps: Iterator[None] = self.scan.steps(repos)
        self.ended_at: float | None = None
        self.fault: Exception | None = None


_rounds: WeakKeyDictionary[Sender, _Round] = WeakKeyDictionary()


def _send_if_changed(sender: Sender, body: bytes, token: str) -> None:
    # With the token, since a host that joins again may be new to the server.
    digest = hashlib.sha256(token.encode() + body).hexdigest()
    if sender.state.recall("scan") != {"digest": digest, "epoch": sender.state.recall("epoch").get("value")}:
        # If the reply is lost, the server may hold either scan.
        sender.state.remember("scan", {})
        reply = sender.call("scan", gzip.compress(body, 6, mtime=0), version=VERSION)
        sender.state.remember("scan", {"digest": digest, "epoch": reply["epoch"]})


def scan(sender: Sender) -> bool:
    """Cheap unless a scan is due: at the start, every few minutes, and for a new repo, setting or epoch."""
    config, repos = sender.state.config(), dict(sender.sealer.repos.seen())
    grounds, current = (config, repos, sender.state.recall("epoch").get("value")), _rounds.get(sender)
    is_old = current and current.ended_at is not None and time.monotonic() - current.ended_at > RESCAN_SECONDS
    if current is None or current.grounds != grounds or is_old:
        current = _rounds[sender] = _Round(*grounds)
    if current.ended_at is None:
        pause_at = time.monotonic() + SLICE_SECONDS
        try:
            if any(time.monotonic() > pause_at for _ in current.steps):
                return True
            _send_if_changed(sender, current.scan.body(), config.token)
        except AwayError:
            raise
        except Exception as error:  # Half a scan must never be sent as the whole.
            current.fault = error
        current.ended_at = time.monotonic()
    if current.fault:
        raise current.fault.with_traceback(None)
    return False
