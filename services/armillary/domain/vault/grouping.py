"""A note's type, and the ring that it is drawn on."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from armillary.domain.vault.catalogue import discard
from armillary.domain.vault.decoding import fold
from armillary.domain.vault.parsing import SKILLS_FOLDER, Facts, skill_folder
from armillary.domain.vault.places import MEMORY, in_memory, is_document

ROOT = "root"
TEMPLATE = "template"
CONTAINER_SHARE = 0.75


def folder_of(path: str) -> str | None:
    if skill_folder(path):
        return SKILLS_FOLDER
    return path.partition("/")[0] if "/" in path else None


class Grouping:
    """One ring for a folder such as `docs/` that holds nearly everything would say nothing. Such a folder
    is a container, and its subfolders become the groups."""

    def __init__(self, folder_types: Mapping[str, str]) -> None:
        self._folder_types = {fold(folder): type_ for folder, type_ in folder_types.items()}
        self._spellings = {fold(type_): type_ for type_ in folder_types.values()}
        self._below: Counter[str] = Counter()
        self._subfolders: dict[str, set[str]] = defaultdict(set)
        self._container = ""

    def type_of(self, path: str, facts: Facts) -> str:
        if skill_folder(path):
            return "routine"
        if in_memory(path):
            return "document" if is_document(path) else "memory"
        mapped = self._folder_types.get(fold(folder_of(path) or ""))
        # A template's properties describe the notes made from it, not the template.
        if facts.type and mapped != TEMPLATE:
            return self._spellings.get(fold(facts.type), facts.type)
        return mapped or ROOT

    def group_of(self, path: str, type_: str) -> str:
        if in_memory(path):
            return MEMORY
        if type_ != ROOT or "/" not in path:
            return type_
        folders = path.split("/")[:-1]
        depth = self._container.count("/") if path.startswith(self._container) else 0
        return folders[min(depth, len(folders) - 1)]

    def count(self, path: str, step: int) -> None:
        """Notes that a path has come (1) or gone (-1)."""
        self._below[""] += step
        parent = ""
        for name in path.split("/")[:-1]:
            folder = f"{parent}{name}/"
            self._below[folder] += step
            if self._below[folder]:
                self._subfolders[parent].add(folder)
            else:
                del self._below[folder]
                discard(self._subfolders, parent, folder)
            parent = folder

    def settle(self) -> bool:
        """Finds the container again, and says whether every group may have changed."""
        before = self._container
        container = ""
        while crowded := self._crowded(container):
            container = crowded
        self._container = container
        return container != before

    def _crowded(self, parent: str) -> str | None:
        largest = max(self._subfolders.get(parent, ()), key=self._below.__getitem__, default=None)
        if largest is None or self._below[largest] < CONTAINER_SHARE * self._below[""]:
            return None
        nested = sum(self._below[folder] for folder in self._subfolders.get(largest, ()))
        return largest if 2 * nested >= self._below[largest] else None
