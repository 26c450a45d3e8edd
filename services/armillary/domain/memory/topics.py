"""Which files are topic files, and the file of each topic."""

import re

from armillary.domain.memory.wording import tidy
from armillary.infra.errors import InvalidInputError

ARCHIVE = "archive/"
DOCUMENTS = "documents/"
DEFAULT_TOPIC = "general"
MAX_PART_BYTES = 120
MAX_DEPTH = 4
_UNFIT = re.compile(r'[<>:"|?*#^\[\]%]+')
"""What Windows refuses in a name, or what would break a link to it."""
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")
_CONFLICT_COPY = re.compile(r"(?i)\.sync-conflict-|\([^()/]*conflict[^()/]*\)|[ _.-]conflicted[ _-]copy|_conflict-\d")


def is_topic_path(path: str) -> bool:
    hidden = path.startswith(".") or "/." in path
    return path.lower().endswith(".md") and not hidden and not path.startswith(DOCUMENTS)


def is_archived(path: str) -> bool:
    return path.startswith(ARCHIVE)


def is_conflict_copy(path: str) -> bool:
    """As Syncthing, Dropbox, Nextcloud and Obsidian Sync name them."""
    return _CONFLICT_COPY.search(path) is not None


def topic_of(path: str) -> str:
    return path.removeprefix(ARCHIVE)[:-3]


def topic_path(topic: str | None) -> str:
    """A slash makes a folder. Raises for a topic that would leave the memory folder, or hide in it."""
    name = re.sub(r"(?i)\.md\Z", "", tidy(topic or "")).replace("\\", "/") or DEFAULT_TOPIC
    parts = [tidy(_UNFIT.sub(" ", part)) for part in name.split("/")]
    if any(not part or part.startswith(".") for part in parts):
        raise InvalidInputError(
            "A topic is a name such as ops or shop/deploys. No part may be empty or start with a dot."
        )
    if len(parts) > MAX_DEPTH or any(len(part.encode()) > MAX_PART_BYTES for part in parts):
        raise InvalidInputError(f"A topic has at most {MAX_DEPTH} parts, each of at most {MAX_PART_BYTES} bytes.")
    # Such a folder would take the name of another topic's file, or of quarantine.json.
    if any(part.casefold().endswith((".md", ".json")) for part in parts[:-1]):
        raise InvalidInputError("A folder in a topic may not end in .md or .json.")
    path = "/".join(f"{part}_" if _DEVICE.fullmatch(part) and "." not in part else part for part in parts) + ".md"
    if path.lower().startswith((ARCHIVE, DOCUMENTS)):
        raise InvalidInputError(f"The folder {parts[0]} is not for topics. Choose another name.")
    if is_conflict_copy(path):
        raise InvalidInputError("That topic would pass for a sync tool's conflict copy. Choose another name.")
    return path
