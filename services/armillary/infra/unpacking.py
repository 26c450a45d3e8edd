"""Gzip from a client, which may unpack to far more than was sent."""

import gzip
import io
import zlib

from armillary.infra.errors import InvalidInputError, TooLargeError


def gunzip(body: bytes, limit: int, what: str) -> bytes:
    """One member or several. No more than `limit` bytes are ever held. `what` names the body in a refusal."""
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as stream:
            text = stream.read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise InvalidInputError(f"The {what} is not whole, valid gzip.") from None
    if len(text) > limit:
        raise TooLargeError(f"The {what} unpacks to more than {limit >> 20} MiB. Send less at a time.")
    return text
