"""Where a file lies: in which repo or folder, and at which path inside it."""

import unicodedata
from typing import NamedTuple

from armillary.domain.projects.atlas import Atlas, Place, Site, place_of
from armillary.domain.shell.paths import absolute, is_windows

MAX_KEY_BYTES = 2_000
"""An index entry must fit in a third of a page."""


class Placed(NamedTuple):
    place: Place
    path: str


def _inside(path: str, folder: str | None) -> str | None:
    if (root := absolute(folder or "", None)) is None:
        return None
    start, rest = path[: len(root) + 1], path[len(root) + 1 :]
    same = start.lower() == f"{root}/".lower() if is_windows(root) else start == f"{root}/"
    return unicodedata.normalize("NFC", rest) if same and rest else None


def place_file(atlas: Atlas, path: str, own: Site) -> Placed | None:
    """The innermost checkout around it, the session's own or any known on that host. Else the session's folder."""
    checkouts = [own, atlas.in_checkout(Site(own.host, path))]
    found = [(inside, site) for site in checkouts if (inside := _inside(path, site.root))]
    if not found and (inside := _inside(path, own.folder)):
        found = [(inside, Site(own.host, own.folder))]
    if not found:
        return None
    inside, site = min(found, key=lambda each: len(each[0]))
    place = place_of(site, atlas.chart.homes.get(own.host))
    return Placed(place, inside) if place and len(f"{place.key}{inside}".encode()) <= MAX_KEY_BYTES else None
