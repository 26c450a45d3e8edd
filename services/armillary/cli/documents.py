"""`armillary import`."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from armillary.cli.attach import DataDir, attach
from armillary.infra.errors import ArmillaryError, InvalidInputError

if TYPE_CHECKING:
    from armillary.domain.documents.schemas import Imported

STANDARD_INPUT = "-"


def import_documents(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="PDF, DOCX, text or markdown, or - for stdin.")],
    source: Annotated[
        str | None, typer.Option(help="Where the one file comes from: a name, a path or a URL. [default: its path]")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of text and markdown. [default: detected]")] = None,
    beside: Annotated[bool, typer.Option("--beside", help="Where you have edited the note, add a second.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Import documents into memory as notes, or refresh those from the same source."""
    if source and len(files) > 1:
        raise InvalidInputError("--source describes one file. Import the others separately.")
    if STANDARD_INPUT in files and not source:
        raise InvalidInputError("Standard input has no name. Give it one, as in --source manual.pdf.")
    attach(data_dir)
    incomplete = False
    for file in files:
        try:
            imported = _import(file, source or os.path.abspath(file), encoding, beside)  # noqa: PTH100 - keeps links
        except ArmillaryError as error:
            print(f"armillary: {error}", file=sys.stderr)
            incomplete = True
            continue
        print(f"{imported.outcome.capitalize()} {imported.document.path}")
        if imported.notice:
            print(f"  {imported.notice}{' Use --beside.' * (imported.outcome == 'kept')}")
        incomplete |= imported.outcome == "kept"
    raise typer.Exit(int(incomplete))


def _import(file: str, source: str, encoding: str | None, beside: bool) -> "Imported":
    from armillary.domain.documents.conversion import convert
    from armillary.domain.documents.formats.converted import MAX_FILE_BYTES
    from armillary.domain.documents.library import store_document
    from armillary.domain.documents.note import file_name
    from armillary.domain.vault.decoding import shown_path
    from armillary.infra.db import transaction

    name = file_name(shown_path(source if file == STANDARD_INPUT else file)) or "document"
    try:
        with open(sys.stdin.fileno() if file == STANDARD_INPUT else file, "rb") as stream:  # noqa: PTH123
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {shown_path(file)}: {error.strerror}.") from None
    converted = convert(name, data, encoding)
    with transaction() as db:
        return store_document(db, converted, name, shown_path(source), beside=beside)
