"""How a path says which of the index's two roots it lies in: the vault, or the memory folder."""

from armillary.domain.vault.decoding import shown_path

MEMORY = "@memory"
"""The folder under which the memory folder's files are shown, and the name of their ring."""
DOCUMENTS = f"{MEMORY}/documents"
NAMESAKE = f"{MEMORY} (vault)"
"""How a folder of the vault is shown that is really named `@memory`."""
MEMORY_ROOT = "/memory"
"""Begins the disk path of a file in the memory folder. No disk path in the vault begins with a slash."""


def in_memory(path: str) -> bool:
    return path.startswith(f"{MEMORY}/")


def is_document(path: str) -> bool:
    """Whether this is an imported document, whose text is pulled."""
    return path.startswith(f"{DOCUMENTS}/")


def on_memory_disk(disk_path: str) -> bool:
    return disk_path.startswith(MEMORY_ROOT)


def path_of(disk_path: str) -> str:
    """The path that the API uses for a file of either root."""
    if on_memory_disk(disk_path):
        return MEMORY + shown_path(disk_path[len(MEMORY_ROOT) :])
    if disk_path[: len(MEMORY) + 1].lower() == f"{MEMORY}/":
        return NAMESAKE + shown_path(disk_path[len(MEMORY) :])
    return shown_path(disk_path)


def as_in_vault(path: str) -> str:
    """A path as the vault's owner would write it in a setting."""
    return MEMORY + path[len(NAMESAKE) :] if path.startswith(f"{NAMESAKE}/") else path
