"""Tells whether the stored index is what this program, with these settings, would have built."""

import hashlib
import json
import unicodedata
from functools import cache
from importlib.metadata import version
from pathlib import Path

from armillary.domain import vault
from armillary.infra.settings import Settings

_RULES = (
    *("catalogue", "decoding", "edges", "extraction", "flavour", "frontmatter", "graph", "grouping"),
    *("logseq", "markdown", "parsing", "places", "render/comments", "resolver", "tags"),
)


@cache
def _code() -> str:
    # The source itself, so that no change to a rule can ship without its rebuild.
    sources = ((Path(vault.__file__).parent / f"{name}.py").read_bytes() for name in _RULES)
    return hashlib.sha256(b"".join(sources)).hexdigest()


def signature(settings: Settings) -> str:
    parts = [
        _code(),
        version("pyromark"),
        unicodedata.unidata_version,
        settings.folder_types,
        settings.application_tags,
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
