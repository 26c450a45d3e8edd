"""Documents in the API."""

from typing import Literal

from armillary.infra.schema import ApiModel


class ImportedDocument(ApiModel):
    path: str
    """The note's, under `@memory/documents/`."""
    title: str
    source: str | None
    format: str | None
    imported_at: int | None
    edited: bool
    """A person has changed it since, so no refresh will."""


class DocumentPage(ApiModel):
    documents: list[ImportedDocument]
    total: int


class Imported(ApiModel):
    outcome: Literal["added", "refreshed", "unchanged", "kept"]
    """`kept`: the file has changed, but a person has edited the note, which stays as it is."""
    document: ImportedDocument
    notice: str | None
    """What was guessed, left out or not done."""
