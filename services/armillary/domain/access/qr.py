"""A sign-in link as a QR code, for a phone."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import segno

_BLACK_ON_WHITE, _RESET = "\x1b[30;107m", "\x1b[0m"
_BLOCKS = " ▄▀█"


def is_loopback(url: str) -> bool:
    """Whether the address means the device that opens it, which on a phone is not the server."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def as_image(link: str) -> str:
    """A `data:` address of an SVG."""
    return segno.make_qr(link, error="m").svg_data_uri(light="#fff", omitsize=True)


def as_text(link: str) -> str:
    """Two rows to a line. It sets its own colours, since many cameras cannot read a code that is light on dark."""
    rows = [list(row) for row in segno.make_qr(link, error="m").matrix_iter()]
    rows.append([0] * len(rows[0]))
    lines = (zip(upper, lower, strict=True) for upper, lower in zip(rows[::2], rows[1::2], strict=True))
    return "\n".join(_BLACK_ON_WHITE + "".join(_BLOCKS[2 * a + b] for a, b in line) + _RESET for line in lines)
