"""An imported document as a note: frontmatter that says where it came from, and a seal that reveals any edit."""

import hashlib
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import PurePosixPath

from pydantic import JsonValue

from armillary.domain.documents.formats.converted import Converted
from armillary.domain.documents.formats.escaping import printable
from armillary.domain.vault.decoding import nfc
from armillary.domain.vault.frontmatter import split_frontmatter, texts

VERSION = 1
MAX_STEM_BYTES = 150
# What some file system refuses, or a wikilink cannot hold.
_UNFIT = re.compile(r'[\s<>:"/\\|?*#^\[\]]+')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Stamp:
    """What a note says of itself. One that was put in the folder by hand says nothing, and counts as edited."""

    title: str | None
    source: str | None
    format: str | None
    imported_at: int | None
    seal: str | None
    edited: bool


def one_line(text: str) -> str:
    return nfc(printable(text)).replace("\n", " ").replace("\t", " ").strip()


def file_name(source: str) -> str:
    """The last part of a path or an address, from any system."""
    return re.split(r"[/\\]", one_line(source).rstrip("/\\"))[-1]


def stem_for(name: str) -> str:
    stem = _UNFIT.sub(" ", PurePosixPath(name).stem).encode()[:MAX_STEM_BYTES].decode(errors="ignore").strip(". ")
    return f"_{stem}" if _DEVICE.fullmatch(stem) else stem or "document"


def _seal(properties: dict[str, JsonValue], body: str) -> str:
    """Of values, not bytes: an editor that only rewrites quotes or line endings has changed nothing."""
    sealed = {key: value for key, value in properties.items() if key not in ("seal", "imported")}
    content = json.dumps([sealed, body.strip()], sort_keys=True)
    return f"v{VERSION}-{hashlib.blake2b(content.encode(), digest_size=10).hexdigest()}"


def write_note(converted: Converted, name: str, source: str, now: datetime) -> str:
    properties: dict[str, JsonValue] = {
        "title": one_line(converted.title or "") or PurePosixPath(name).stem or name,
        "authority": "pulled",
        "source": source,
        "format": converted.format,
        "imported": f"{now:%Y-%m-%dT%H:%M:%SZ}",
        **({"private": True} if converted.private else {}),
    }
    properties["seal"] = _seal(properties, converted.markdown)
    # JSON is YAML, and its strings cannot leave their line.
    lines = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in properties.items())
    return f"---\n{lines}---\n\n{converted.markdown}\n"


def read_stamp(text: str) -> Stamp:
    document = split_frontmatter(text)
    # Frontmatter that its owner has broken must still be found by its source, or a refresh would say nothing.
    properties = document.properties or _salvaged(document.block)
    title, source, format_, imported, seal = (
        next(iter(texts(properties.get(key))), None) for key in ("title", "source", "format", "imported", "seal")
    )
    commented = re.search(r"^\s*#|\s#[^\"'\n]*$", document.block, re.MULTILINE) is not None
    edited = commented or seal != _seal(document.properties, document.body)
    return Stamp(title, source, format_, _moment(imported), seal, edited)


def _salvaged(block: str) -> dict[str, JsonValue]:
    lines = re.findall(r"^(?:source|seal): .*\n", block, re.MULTILINE)
    return split_frontmatter(f"---\n{''.join(lines)}---\n").properties


def _moment(text: str | None) -> int | None:
    try:
        moment = datetime.fromisoformat(text or "")
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
    except (ValueError, OverflowError):
        return None
