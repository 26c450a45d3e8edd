"""Reads a file in a process of its own, so that a parser that crashes, hangs or swells takes nothing with it."""

import json
import os
import subprocess
import sys

import structlog

from armillary.domain.documents.formats.converted import MAX_FILE_BYTES, Converted
from armillary.infra.errors import InvalidInputError, TooLargeError

log = structlog.get_logger()
MAX_SECONDS = 90
CONVERTER = [sys.executable, "-P", "-m", "armillary.domain.documents.converter"]
_PASSED_ON = ("PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "HOME")


def file_too_large(name: str) -> TooLargeError:
    return TooLargeError(f"Cannot import {name}: it is larger than {MAX_FILE_BYTES >> 20} MiB. Split or compress it.")


def convert(name: str, data: bytes, encoding: str | None = None) -> Converted:
    if len(data) > MAX_FILE_BYTES:
        raise file_too_large(name)
    command = [*CONVERTER, json.dumps([name, encoding, int(MAX_SECONDS) + 5])]
    env = {variable: os.environ[variable] for variable in _PASSED_ON if variable in os.environ}
    try:
        done = subprocess.run(command, input=data, env=env, capture_output=True, timeout=MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        reason = f"reading it took more than {MAX_SECONDS} s. Split it, or save it again"
        raise InvalidInputError(f"Cannot import {name}: {reason}.") from None
    if done.returncode != 0:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        log.debug("a document could not be read", status=done.returncode, reason=last_line[:200])
        raise InvalidInputError(f"Cannot import {name}: it is damaged. Save or download it again.")
    answer = json.loads(done.stdout)
    if "refused" in answer:
        refusal = TooLargeError if answer["oversized"] else InvalidInputError
        raise refusal(f"Cannot import {name}: {answer['refused']}.")
    return Converted(**answer)
