"""Postgres refuses to run as root. This finds a way to run it as someone else."""

import os
import shutil
import subprocess
from pathlib import Path

from armillary.infra.errors import UnavailableError

NOBODY = 65534
_AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--pdeathsig=keep"]
_THROUGH_PRIVATE_FOLDERS = [
    "--securebits=+no_setuid_fixup",
    "--inh-caps=+dac_override",
    "--ambient-caps=+dac_override",
]

# Each way, and who has to own the files for it. In a user namespace root only looks like nobody.
WAYS = [
    (["unshare", "--user", f"--map-user={NOBODY}", f"--map-group={NOBODY}"], 0),
    (_AS_NOBODY, NOBODY),
    (_AS_NOBODY + _THROUGH_PRIVATE_FOLDERS, NOBODY),
]


def _give(folder: Path, owner: int) -> None:
    if folder.stat().st_uid != owner:
        # The folder goes last, so an interrupted change is finished on the next start.
        for path in (*folder.rglob("*"), folder):
            os.chown(path, owner, owner, follow_symlinks=False)


def launcher(program: Path, folder: Path) -> list[str]:
    """What to put before `program` so that it runs, not as root, and owns `folder`."""
    if os.geteuid() != 0:
        return []
    for prefix, owner in WAYS:
        if shutil.which(prefix[0]):
            probe = [*prefix, "sh", "-c", '"$1" --version && cd "$2"', "-", str(program), str(folder.parent)]
            if subprocess.run(probe, capture_output=True, check=False).returncode == 0:
                _give(folder, owner)
                return prefix
    raise UnavailableError(
        "Postgres will not run as root, and no other user could be used. Run Armillary as an ordinary user."
    )
