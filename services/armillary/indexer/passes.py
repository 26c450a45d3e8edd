"""One pass: look at the disk, update the graph, commit the difference, announce it."""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import structlog

from armillary.domain.shares.schemas import TOPIC as SHARES_TOPIC
from armillary.domain.vault.catalogue import Edits
from armillary.domain.vault.decoding import shown_path
from armillary.domain.vault.deltas import MAX_FILES, delta_of
from armillary.domain.vault.flavour import MARKERS, Flavour, detect_flavour
from armillary.domain.vault.graph import GraphChanges, VaultGraph
from armillary.domain.vault.parsing import Facts, skill_folder
from armillary.domain.vault.places import MEMORY_ROOT, on_memory_disk, path_of
from armillary.domain.vault.resolver import is_note
from armillary.domain.vault.roots import Roots
from armillary.domain.vault.scanning import Listing, RootsScanner, identity_of
from armillary.domain.vault.schemas import GraphDelta, VaultChange
from armillary.domain.vault.status import INDEX_TOPIC, VAULT_TOPIC
from armillary.indexer import store
from armillary.indexer.hints import Hints
from armillary.indexer.inventory import Batch, Inventory
from armillary.indexer.overlay import Overlay
from armillary.indexer.progress import QUIET_FILES, Progress
from armillary.indexer.shares import review_shares
from armillary.indexer.signature import signature
from armillary.indexer.watcher import Watcher
from armillary.infra import bus
from armillary.infra.settings import Settings

log = structlog.get_logger()
MAX_WARNINGS = 1_000


class Indexer:
    """Lives as long as its connection. After any error its memory may be ahead of the tables: discard it."""

    def __init__(
        self,
        db: store.Connection,
        settings: Settings,
        watcher: Watcher,
        stop: threading.Event,
        on_commit: Callable[[list[str], int], object] = lambda _files, _revision: None,
    ) -> None:
        self._on_commit = on_commit
        self._db, self._settings, self._watcher, self._stop = db, settings, watcher, stop
        self._vault, self._signature = shown_path(str(settings.vault)), signature(settings)
        self._roots = Roots(settings.vault, settings.memory_folder)
        self._memory = identity_of(self._roots.memory)
        self._stored = store.load_state(db)
        self._polling: bool | None = None
        self._dropped = False
        """Whether the vault is missing or empty, and the index is being kept for its return."""
        self._watched = False
        """Whether the changes of this pass were announced as they happened, so that no deletion was missed."""
        self._outdated = (self._stored.vault, self._stored.signature) != (self._vault, self._signature)
        self._overlay = Overlay(db, self._vault)
        self._forget(self._stored.flavour)
        if not self._outdated:
            files, entries = store.load_files(db, self._stored.flavour)
            self._inventory.restore(files)
            self._apply(entries)

    @property
    def awaits_vault(self) -> bool:
        """Nothing sends an event when a missing folder returns."""
        return self._dropped or self._inventory.vault_is_empty

    def rescan(self, *, audit: bool = False, reindex: int | None = None) -> None:
        """Compares the whole vault with the index. `reindex` is the number of a request to build it anew."""
        self._watched = False
        flavour = detect_flavour(self._settings.vault)
        found = Listing()
        RootsScanner(self._roots, flavour, self._settings.exclude_dirs).scan(found, "", self._watcher.watch)
        flavour = replace(flavour, memory_at=found.memory_at)
        self._watch_markers()
        emptied = all(map(on_memory_disk, found.files)) and not reindex and self._stored.vault == self._vault
        self._dropped = emptied and store.holds_vault_notes(self._db)
        if self._dropped and self._outdated:
            self._commit(Batch())
        elif self._dropped:
            self._update(self._inventory.replace(self._inventory.listed_under((), [MEMORY_ROOT]), found))
        elif reindex or self._outdated or flavour != self._stored.flavour:
            self._rebuild(flavour, found, reindex)
        else:
            suspects = self._inventory.replace(self._inventory.listed_under((), [""]), found)
            self._update(suspects, self._inventory.next_audit() if audit else [])

    def follow(self, hints: Hints) -> None:
        """Looks only where the hints point."""
        paths = hints.files | hints.folders
        flavour = replace(self._stored.flavour, memory_at="")
        reflavoured = not MARKERS.isdisjoint(paths) and detect_flavour(self._settings.vault) != flavour
        if "" in paths or reflavoured or self._dropped or self._outdated:
            self.rescan()
            return
        self._watch_markers()
        found, entered = Listing(), set(hints.folders)

        def enter(folder: str) -> None:
            entered.add(folder)
            self._watcher.watch(folder)

        for path in paths:
            self._inventory.scanner.scan(found, path, enter)
        covered = self._inventory.listed_under(hints.files, entered)
        # An unmount is announced folder by folder, and must not be taken for deletions.
        lost = not all(map(on_memory_disk, covered - found.files.keys()))
        emptied = lost and (self._inventory.would_be_empty(covered, found) or self._is_bare())
        if emptied or found.memory_at not in ("", self._stored.flavour.memory_at):
            self.rescan()
            return
        self._watched = True
        self._update(self._inventory.replace(covered, found) | set(map(path_of, hints.files & found.files.keys())))

    def notice_memory_folder(self) -> None:
        """Nothing sends an event when it is first made, or mounted."""
        if (memory := identity_of(self._roots.memory)) != self._memory:
            self._memory = memory
            self.rescan()

    def survey(self) -> None:
        """Brings the Agents orbit up to date with the hosts."""
        if self._overlay.survey():
            self._commit(Batch())
            # A new text changes no node, so the commit may have had nothing to announce.
            self._overlay.announce()

    def _is_bare(self) -> bool:
        try:
            with os.scandir(self._settings.vault) as entries:
                return next(entries, None) is None
        except OSError:
            return True

    def _watch_markers(self) -> None:
        if self._stored.flavour.obsidian:
            self._watcher.watch(".obsidian")

    def _forget(self, flavour: Flavour) -> None:
        settings = self._settings
        self._graph = VaultGraph(flavour, settings.folder_types, settings.application_tags)
        self._inventory: Inventory = Inventory(RootsScanner(self._roots, flavour, settings.exclude_dirs))
        self._warned: dict[str, tuple[str, ...]] = {}
        self._notes = 0

    def _apply(self, edits: Edits) -> GraphChanges:
        for path, entry in edits.items():
            if not skill_folder(path):
                self._notes += isinstance(entry, Facts) - (path in self._graph.catalogue.notes)
            self._warned.pop(path, None)
            if isinstance(entry, Facts) and entry.warnings:
                self._warned[path] = entry.warnings
        return self._graph.apply(edits)

    def _read(self, paths: list[str]) -> tuple[Batch, bool]:
        progress = Progress(self._db, self._stop, len(paths))
        batch = self._inventory.read(paths, progress.step)
        progress.finish_reading()
        return batch, progress.shown

    def _update(self, suspects: set[str], audited: list[str] | None = None) -> None:
        self._commit(*self._read(sorted(suspects.union(audited or ()))))

    def _commit(self, batch: Batch, was_busy: bool = False) -> None:
        edits = batch.edits
        changes = self._apply(edits)
        # Outdated tables hold notes that are not in memory, whose ids the orbit could take.
        if not self._outdated:
            self._overlay.join(batch, self._graph, changes)
        state = self._changed_state()
        if was_busy:
            state["busy"] = False
        base = self._stored.revision
        if edits or changes.nodes or changes.edges or "warnings" in state:
            state["revision"] = base + 1
        if not state and not batch.restamped and not self._overlay.unsaved:
            with self._transaction(None):
                return
        with self._transaction(edits or None):
            store.delete_stale(self._db, batch, changes)
            store.write(self._db, batch, changes, self._graph, self._inventory.files)
            self._overlay.save()
            if state:
                store.update_state(self._db, **state)
        delta = delta_of(changes, base, state.get("warnings"))
        self._committed(state, list(edits), delta)

    @contextmanager
    def _transaction(self, changed: Collection[str] | None) -> Iterator[None]:
        """A share ends in the same commit as takes its note out of the index."""
        with self._db.transaction():
            yield
            moved = self._stored.vault != self._vault
            news = review_shares(
                self._db, self._roots, changed, watched=self._watched, dropped=self._dropped, moved=moved
            )
        if news:
            bus.publish(SHARES_TOPIC)

    def _rebuild(self, flavour: Flavour, found: Listing, reindex: int | None) -> None:
        began = time.monotonic()
        store.update_state(self._db, busy=True, done=0, total=len(found.files))
        bus.publish(INDEX_TOPIC)
        before = store.load_digests(self._db)
        self._forget(flavour)
        batch, _ = self._read(sorted(self._inventory.replace(set(), found)))
        changes = self._apply(batch.edits)
        self._overlay.forget()
        self._overlay.survey()
        self._overlay.join(batch, self._graph, changes)
        state = self._changed_state() | {"vault": self._vault, "signature": self._signature, "flavour": flavour}
        state |= {"revision": self._stored.revision + 1, "busy": False, "done": len(found.files)}
        with self._transaction(None):
            store.clear(self._db)
            store.write(self._db, batch, changes, self._graph, self._inventory.files)
            self._overlay.save()
            store.update_state(self._db, **state, **({"reindex_completed": reindex} if reindex else {}))
        self._outdated = False
        after = {path: file.digest for path, file in self._inventory.files.items()}
        self._committed(state, [path for path, _ in before.items() ^ after.items()], None)
        self._watch_markers()
        log.info("index built", notes=self._notes, seconds=round(time.monotonic() - began, 1))

    def _committed(self, state: dict[str, Any], files: list[str], delta: GraphDelta | None) -> None:
        for name in state.keys() & self._stored.__slots__:
            setattr(self._stored, name, state[name])
        self._polling = state.get("polling", self._polling)
        if "revision" in state:
            # Notes first: they are what a cut-off list should keep.
            shown = sorted(set(files), key=lambda path: (not is_note(path), path))[:MAX_FILES]
            change = VaultChange(files=shown, revision=state["revision"], delta=delta)
            bus.publish(VAULT_TOPIC, change.model_dump(mode="json"))
            self._on_commit(files, state["revision"])
        self._overlay.announce()
        if state.keys() & {"busy", "notes", "polling"}:
            bus.publish(INDEX_TOPIC)
        if len(files) > QUIET_FILES:
            store.analyze(self._db)

    def _changed_state(self) -> dict[str, Any]:
        state: dict[str, Any] = {}
        if (warnings := self._warnings()) != self._stored.warnings:
            state["warnings"] = warnings
        if self._notes != self._stored.notes and not (self._dropped and self._outdated):
            state["notes"] = self._notes
        if (polling := self._watcher.failure is not None) != self._polling:
            state["polling"] = polling
        return state

    def _warnings(self) -> list[str]:
        general = []
        if self._dropped:
            general.append(
                f"{self._vault}: the vault is missing or empty, so its last index is kept."
                " Mount it again, or reindex to accept it as empty."
            )
        elif self._inventory.vault_is_empty and not os.access(self._settings.vault, os.R_OK | os.X_OK):
            general.append(f"{self._vault}: the vault is missing or cannot be read.")
        if self._watcher.failure:
            general.append(f"{self._vault}: polling for changes, without file events ({self._watcher.failure}).")
        files = self._inventory.warnings() + [f"{path}: {w}" for path, found in self._warned.items() for w in found]
        more = [f"{len(files) - MAX_WARNINGS:,} more warnings are not listed."] if len(files) > MAX_WARNINGS else []
        return general + sorted(files)[:MAX_WARNINGS] + more
