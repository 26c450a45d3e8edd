"""What the renderer may ask about the rest of the vault."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from armillary.domain.vault.flavour import Flavour
from armillary.domain.vault.markdown import Target


@dataclass(frozen=True, slots=True)
class Found:
    kind: Literal["note", "attachment", "ghost"]
    name: str
    """A path, or a ghost's id."""


@dataclass(frozen=True, slots=True)
class Page:
    path: str
    title: str
    body: str


@dataclass(frozen=True, slots=True)
class Library:
    flavour: Flavour
    resolve: Callable[[str, Collection[Target]], Mapping[Target, Found]]
    """Where the links of the note at a path lead. A target that is left out is shown as missing."""
    read: Callable[[str], Page | None]
    """The only way in for another note's text. None withholds it, and an embed of it becomes a link."""
