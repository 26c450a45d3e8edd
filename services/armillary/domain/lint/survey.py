"""Keeps a corpus equal to a vault on disk, reading again only the notes that have changed."""

import os
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from armillary.domain.lint.corpus import Corpus, Disk
from armillary.domain.lint.sheets import Sheet, read_sheet
from armillary.domain.vault.catalogue import Attachment
from armillary.domain.vault.decoding import decode, digest_of, nfc
from armillary.domain.vault.flavour import Flavour, detect_flavour
from armillary.domain.vault.parsing import attachment_keys
from armillary.domain.vault.places import as_in_vault, path_of
from armillary.domain.vault.resolver import is_note
from armillary.domain.vault.roots import Roots
from armillary.domain.vault.scanning import Listing, RootsScanner, changed_at_ns
from armillary.infra.settings import Settings

CLOCK_GRAIN_NS = 2_000_000_000
"""A second edit this soon after a read may leave the stamp as it was."""


class _File(NamedTuple):
    disk_path: str
    stamp: str = ""
    digest: str = ""


class Survey:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._roots = Roots(settings.vault, settings.memory_folder)
        self._start(Flavour())

    def _start(self, flavour: Flavour) -> None:
        self._files: dict[str, _File] = {}
        self.corpus = Corpus(flavour, self._settings.folder_types, Disk(self._text_of, self._has))

    def refresh(self, digests: Mapping[str, str] | None = None) -> Corpus:
        """`digests` are the index's. They give away an edit on a mount that reports no true times."""
        flavour, listing = detect_flavour(self._settings.vault), Listing()
        RootsScanner(self._roots, flavour, self._settings.exclude_dirs).scan(listing)
        if (flavour := replace(flavour, memory_at=listing.memory_at)) != self.corpus.flavour:
            self._start(flavour)
        # A link out of the vault is no fault unless it poses as a note.
        problems = {path_of(p): why for p, why in listing.problems.items() if is_note(p) or "symbolic" not in why}
        self.corpus.problems = problems
        listed = _by_path(listing)
        edits: dict[str, Sheet | Attachment | None] = dict.fromkeys(self._files.keys() - listed.keys())
        for path in edits:
            del self._files[path]
        for path, disk_path in listed.items():
            known, stamp = self._files.get(path), listing.files[disk_path]
            if not is_note(path):
                if not known:
                    self._files[path], edits[path] = _File(disk_path), Attachment(attachment_keys(path, flavour))
                continue
            same = known and (disk_path, stamp, (digests or {}).get(path, known.digest)) == known
            if not same and (sheet := self._read(path, disk_path, stamp)):
                edits[path] = sheet
        self.corpus.apply(edits)
        return self.corpus

    def _read(self, path: str, disk_path: str, stamp: str) -> Sheet | None:
        """None if it is as it was."""
        known, flavour = self._files.get(path), self.corpus.flavour
        try:
            data = self._roots.read(disk_path)
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                self.corpus.problems[path] = f"it cannot be read ({error.strerror})"
            self._files[path] = _File(disk_path)
            return read_sheet(path, "", flavour)
        settled = abs(time.time_ns() - changed_at_ns(stamp)) >= CLOCK_GRAIN_NS
        self._files[path] = file = _File(disk_path, stamp if settled else "", digest_of(data))
        if known and known.digest == file.digest:
            return None
        try:
            return read_sheet(path, decode(data).text, flavour)
        except Exception:
            self.corpus.problems[path] = "its content could not be parsed"
            self._files[path] = _File(disk_path)
            return read_sheet(path, "", flavour)

    def _text_of(self, path: str) -> str:
        file = self._files[path]
        try:
            data = self._roots.read(file.disk_path)
        except OSError:
            data = b""
        if digest_of(data) != file.digest:
            # What is worked out from this text must not outlive the next look.
            self._files[path] = _File(file.disk_path)
        return decode(data).text

    def _has(self, path: str) -> bool:
        return os.path.lexists(f"{self._settings.vault}/{as_in_vault(path)}")


def _by_path(listing: Listing) -> dict[str, str]:
    """Of two spellings of one name, the composed one wins, as in the index."""
    ranked = sorted(listing.files, key=lambda name: (name != nfc(name), name), reverse=True)
    return {path_of(disk_path): disk_path for disk_path in ranked}
