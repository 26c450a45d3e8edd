"""Packs the installed companion into the zipapp that hosts download."""

import hashlib
import io
import zipfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

import armillary_companion

_MAIN = b"from armillary_companion.entry import main\n\nmain()\n"


@cache
def companion_archive() -> bytes:
    """The same bytes from a checkout, a wheel or an image: no times, no owner, and no compressor to vary."""
    package = Path(armillary_companion.__file__).parent
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in package.rglob("*.py")}
    files |= {"__main__.py": _MAIN, "VERSION": version("armillary").encode()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, files[name])
    return packed.getvalue()


@cache
def companion_build() -> str:
    return hashlib.sha256(companion_archive()).hexdigest()
