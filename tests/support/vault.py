"""A folder read into a graph, with no database."""

from armillary.domain.vault.flavour import detect_flavour
from armillary.domain.vault.graph import VaultGraph
from armillary.domain.vault.resolver import is_note
from armillary.domain.vault.roots import Roots
from armillary.domain.vault.scanning import Listing, RootsScanner
from armillary.indexer.inventory import Inventory
from armillary.infra.settings import Settings
from tests.support.stack import write_files


class ReadVault:
    def __init__(self, root, files=None, **settings):
        write_files(root, files or {})
        settings, flavour, found = Settings(**settings), detect_flavour(root), Listing()
        inventory = Inventory(RootsScanner(Roots(root, root / ".memory"), flavour, settings.exclude_dirs))
        inventory.scanner.scan(found)
        batch = inventory.read(inventory.replace(set(), found), lambda: None)
        graph = VaultGraph(flavour, settings.folder_types, settings.application_tags)
        self.edges = {pair: tuple(weight) for pair, weight in graph.apply(batch.edits).edges.items()}
        self.nodes, self.notes, self.ids = graph.nodes, batch.notes, graph.catalogue.ids
        self.warnings = inventory.warnings()
        self.warnings += [f"{path}: {text}" for path, note in batch.notes.items() for text in note.facts.warnings]
        self._targets = graph.catalogue.targets

    def links(self, source):
        return {path for path in self._targets[source] if path and path != source and is_note(path)}

    def unresolved(self, source):
        ends = zip(self.notes[source].facts.links, self._targets[source], strict=True)
        return {link.target.text for link, path in ends if not path and link.target.form in ("wiki", "markdown")}

    def targets(self, source):
        return list(self._targets[source])
