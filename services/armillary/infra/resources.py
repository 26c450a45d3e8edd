"""Where the files that ship with the program are, in a wheel and in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
DASHBOARD = PACKAGE / "dashboard"


def _shipped(name: str) -> Path:
    packaged = PACKAGE / name
    return packaged if packaged.is_dir() else PACKAGE.parent.parent / name


STARTER_VAULT = _shipped("starter-vault")
