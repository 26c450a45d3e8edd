"""What a link covers."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["note", "folder"]


@dataclass(frozen=True, slots=True)
class Extent:
    kind: Kind
    path: str

    @property
    def bounds(self) -> tuple[str, str]:
        """In byte order, its paths run from the first up to, and without, the second."""
        return (self.path, f"{self.path}\x01") if self.kind == "note" else (f"{self.path}/", f"{self.path}0")

    def covers(self, path: str) -> bool:
        return path == self.path if self.kind == "note" else path.startswith(f"{self.path}/")

    def inner(self, path: str) -> str:
        """A covered path as a guest knows it, which leaves out the folders above."""
        return path.rpartition("/")[2] if self.kind == "note" else path[len(self.path) + 1 :]
