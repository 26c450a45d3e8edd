"""One spelling for each git remote and each folder, however a host or a note writes it."""

import posixpath
import re
from collections.abc import Iterator

from armillary.domain.vault.decoding import fold

_URL = re.compile(r"[a-z][a-z0-9+.-]*://(?:[^/]*@)?(?P<host>\[[^\]/]*\]|[^/:]*)(?::\d*)?[:/]?(?P<path>[^?#]*)", re.I)
_SCP = re.compile(r"(?:[^/]*@)?(?P<host>\[[^\]/]*\]|[^/:]{2,}):(?P<path>.*)")
_ALIAS = re.compile(r"\A(?:www|ssh|altssh)\.(?=.*\.)")
_ABSOLUTE = re.compile(r"(?:~|[a-z]:)(?:/|\Z)|/", re.I)
_HOME_VARIABLE = re.compile(r"\A(?:\$HOME|\$\{HOME\}|%USERPROFILE%)(?=/|\Z)", re.I)
_USUAL_HOME = re.compile(r"(?:(?:/var|/usr)?/home/[^/]+|(?:[a-z]:|/mnt/[a-z])?/users/[^/]+|/root)(?=/|\Z)", re.I)


def plain_remote(remote: str | None) -> str | None:
    """`host/owner/name`, without scheme, credentials, port or `.git`. None for a relative path, which names nothing."""
    text = (remote or "").strip().replace("\\", "/")
    if match := _URL.match(text) or _SCP.match(text):
        host, path = _ALIAS.sub("", match["host"].lower()), match["path"].strip("/")
        if host == "dev.azure.com":
            path = path.removeprefix("v3/").replace("/_git/", "/")
        text = f"{host}/{path}"
    text = re.sub(r"(?i)/?\.git\Z", "", text.rstrip("/"))
    return text if text and not text.startswith(".") else None


def remote_key(remote: str | None) -> str | None:
    plain = plain_remote(remote)
    return plain and fold(plain)


def plain_path(path: str | None) -> str | None:
    """With forward slashes and none at the end. None unless it is absolute or starts at `~`."""
    text = _HOME_VARIABLE.sub("~", (path or "").replace("\\", "/").removeprefix("//?/"))
    return posixpath.normpath(text) if _ABSOLUTE.match(text) else None


def guess_home(path: str) -> str | None:
    """For a plain path from a host that has not said where its home is."""
    match = _USUAL_HOME.match(path)
    return match[0] if match else None


def from_home(path: str, home: str | None) -> str:
    """A plain path, starting with `~` if it lies in the home."""
    home = plain_path(home) or guess_home(path)
    if home is None:
        return path
    parts, depth = path.split("/"), home.count("/") + 1
    return "/".join(["~", *parts[depth:]]) if fold("/".join(parts[:depth])) == fold(home) else path


def ancestors(path: str) -> Iterator[str]:
    """A plain path, then each folder above it but the root."""
    while path.strip("/"):
        yield path
        path = path.rpartition("/")[0]
