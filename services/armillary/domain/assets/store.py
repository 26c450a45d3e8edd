"""Reads a host's scan, and puts it in place of that host's last one."""

import hashlib
from typing import Any

from pydantic import ValidationError
from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from armillary.domain.assets import protocol
from armillary.domain.assets.documents import description_of
from armillary.domain.assets.memory_links import parse_folder
from armillary.domain.assets.models import AssetRow, CheckoutRow, MemoryFileRow, ScanRow
from armillary.domain.assets.protocol import Asset, Scan, SentFolder
from armillary.domain.hosts.models import Host
from armillary.domain.projects.lookup import SURVEY_TOPIC
from armillary.domain.projects.spelling import plain_path
from armillary.domain.sessions.events import parse_object
from armillary.domain.vault.decoding import nfc
from armillary.domain.vault.resolver import is_note
from armillary.infra import bus
from armillary.infra.errors import InvalidInputError, TooLargeError
from armillary.infra.unpacking import gunzip
from armillary_companion.scrubbing import scrub_text


def read_scan(body: bytes) -> Scan:
    text = gunzip(body, protocol.MAX_DECOMPRESSED, "scan") if body.startswith(b"\x1f\x8b") else body
    try:
        scan = Scan.model_validate(parse_object(text))
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInputError(f"{'.'.join(map(str, first['loc']))} is not valid: {first['msg']}.") from None
    if len(scan.assets) + sum(len(repo.assets) for repo in scan.repos) > protocol.MAX_ASSETS:
        raise TooLargeError(f"The scan has more than {protocol.MAX_ASSETS:,} skills, agents and commands.")
    if sum(len(folder.files) for folder in scan.memories) > protocol.MAX_MEMORIES:
        raise TooLargeError(f"The scan has more than {protocol.MAX_MEMORIES:,} memory files.")
    if relative := [repo.root for repo in scan.repos if not plain_path(repo.root)]:
        raise InvalidInputError(f"A repo's root must be an absolute path, and {relative[0][:200]!r} is not.")
    return scan


def _sha(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _row(host_id: int, checkout: int | None, asset: Asset) -> dict[str, Any]:
    text = None if asset.text is None else scrub_text(asset.text, protocol.MAX_TEXT)
    return {
        "id": _sha(f"{host_id}\n{asset.path}")[:20],
        "host_id": host_id,
        "checkout": checkout,
        "kind": asset.kind,
        "tool": asset.tool,
        "name": nfc(" ".join(asset.name.split())) or asset.kind,
        "path": asset.path,
        "disabled": asset.disabled,
        "digest": asset.digest or _sha(text or ""),
        "description": text and description_of(asset.path, text),
        "text": text,
    }


def _memory_rows(host_id: int, folder: SentFolder) -> list[dict[str, Any]]:
    texts = {
        nfc(file.name): None if file.text is None else scrub_text(file.text, protocol.MAX_TEXT)
        for file in folder.files
        if is_note(file.name)
    }
    ids = {name: _sha(repr((host_id, folder.path, name)))[:20] for name in texts}
    place = {"host_id": host_id, "folder": folder.path, "project": folder.project, "root": folder.root}
    place["remote"] = folder.remote and scrub_text(folder.remote)
    return [
        place
        | {"id": ids[name], "name": name, "text": texts[name], "links": [ids[link] for link in parsed.links]}
        | {"title": parsed.title, "description": parsed.description, "keys": parsed.keys}
        for name, parsed in parse_folder(folder.path, texts).items()
    ]


def store_scan(db: Session, host_id: int, scan: Scan) -> None:
    found: list[tuple[int | None, Asset]] = [(None, asset) for asset in scan.assets]
    found += [(number, asset) for number, repo in enumerate(scan.repos) for asset in repo.assets]
    rows = [_row(host_id, number, asset) for number, asset in found if asset.kind in protocol.KINDS]
    assets = list({row["id"]: row for row in reversed(rows)}.values())
    checkouts = [
        {"host_id": host_id, "number": number, "root": repo.root, "worked": repo.worked}
        | {"remote": repo.remote and scrub_text(repo.remote)}
        for number, repo in enumerate(scan.repos)
    ]
    folders = {folder.path: folder for folder in scan.memories}.values()
    memories = [row for folder in folders for row in _memory_rows(host_id, folder)]
    digest = _sha(repr((assets, checkouts, memories, scan.tools, scan.warnings)))

    # Two scans of one host take turns.
    db.execute(select(Host.id).where(Host.id == host_id).with_for_update(key_share=True))
    if db.scalar(select(ScanRow.digest).where(ScanRow.host_id == host_id)) == digest:
        return
    db.execute(delete(ScanRow).where(ScanRow.host_id == host_id))
    db.add(ScanRow(host_id=host_id, digest=digest, tools=scan.tools, warnings=scan.warnings))
    db.flush()
    for table, values in ((CheckoutRow, checkouts), (AssetRow, assets), (MemoryFileRow, memories)):
        if values:
            db.execute(insert(table).execution_options(render_nulls=True), values)
    bus.announce(db, SURVEY_TOPIC)
