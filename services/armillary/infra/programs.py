"""Installs Postgres and Redis from conda-forge into the cache that all data folders share."""

import asyncio
import fcntl
import shutil
import sys
from pathlib import Path

from armillary.infra.errors import UnavailableError
from armillary.infra.settings import xdg_folder

SPECS = ["postgresql 17.*", "pgvector >=0.8", "redis-server 8.*"]
PREFIX_NAME = "postgres17-redis8"


async def _install(prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        SPECS,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty())


def server_programs() -> Path:
    """The folder that holds `postgres`, `initdb` and `redis-server`, installed on first use."""
    cache = xdg_folder("XDG_CACHE_HOME", ".cache").absolute()
    prefix, downloads = cache / PREFIX_NAME, cache / "downloads"
    complete = prefix / ".complete"
    if complete.exists():
        return prefix / "bin"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / "install.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                print(f"Installing Postgres and Redis into {cache} (about 55 MB, once) ...", flush=True)
                # The programs have their prefix written into them, so they cannot be built aside and moved.
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_install(prefix, downloads))
                complete.touch()
                shutil.rmtree(downloads, ignore_errors=True)
    except Exception as error:  # rattler's errors share no base class
        reason = str(error).strip().partition("\n")[0]
        raise UnavailableError(
            f"Could not install Postgres and Redis from conda-forge ({reason}). Check the network and "
            "XDG_CACHE_HOME, or name your own servers in ARMILLARY_DATABASE_URL and ARMILLARY_REDIS_URL."
        ) from None
    return prefix / "bin"
