"""`armillary import-orrerium`."""

from pathlib import Path
from typing import Annotated

import typer

from armillary.cli.attach import DataDir
from armillary.cli.local.stopped import any_database, require_current_schema


def _section(title: str, lines: list[str]) -> None:
    if lines:
        print(f"\n{title}", *(f"  {line}" for line in lines), sep="\n")


def import_orrerium(
    install: Annotated[
        Path, typer.Argument(metavar="INSTALL_DIR", readable=False, help="The folder that has Orrerium's `data`.")
    ],
    data_dir: DataDir = None,
) -> None:
    """Bring over Orrerium's events, crons, runs, icons and conversations. It is safe to repeat."""
    from armillary.domain.orrerium.config import translate
    from armillary.domain.orrerium.importing import data_folder, import_data
    from armillary.domain.orrerium.reading import Source
    from armillary.domain.orrerium.report import KINDS, Report
    from armillary.infra.clock import now_ms

    install, report = install.absolute(), Report()
    folder = data_folder(install)
    with any_database(data_dir, announces=True):
        require_current_schema()
        import_data(folder, report, now_ms())
    settings = translate(Source(install, report).mapping("config.json"), install)

    for kind in KINDS:
        known = f", {report.known[kind]:,} already here" if report.known[kind] else ""
        print(f"{kind.capitalize()}: {report.added[kind]:,} imported{known}")
    _section("Skipped", report.skipped.lines())
    _section("Changed", report.changed.lines())
    _section("config.json as settings, for .env or your shell", settings.lines)
    _section("Not carried over from config.json", settings.left)
    if report.added["crons"]:
        print("\nThe crons are switched off. Give each a host on the Crons page, and then switch it on.")
    raise typer.Exit(int(report.unread > 0))
