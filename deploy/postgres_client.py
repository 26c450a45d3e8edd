"""Copies Postgres 17's client tools from conda-forge into a folder. Debian's are too old to dump our database."""

import asyncio
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import rattler

TOOLS = ("pg_dump", "pg_restore", "psql")


async def install(prefix: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["postgresql 17.*"], virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=False)


def copy_tools(prefix: Path, target: Path) -> None:
    """Takes only the libraries that the tools load. They look for them in ../lib, so the folder can move."""
    for folder in ("bin", "lib"):
        (target / folder).mkdir(parents=True)
    for tool in TOOLS:
        shutil.copy(prefix / "bin" / tool, target / "bin")
        loaded = subprocess.check_output(["ldd", prefix / "bin" / tool], text=True)
        for library in re.findall(rf"=> ({re.escape(str(prefix))}/\S+)", loaded):
            shutil.copy(library, target / "lib")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(install(Path(scratch)))
        copy_tools(Path(scratch), Path(sys.argv[1]))
