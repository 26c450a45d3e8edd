"""The data folder: its layout, its lock, and how other commands find the stack that holds it."""

import fcntl
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from armillary.infra.errors import ConflictError, InvalidInputError


def _try_lock(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class DataFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.postgres = root / "postgres"
        self.secrets = root / "secrets"
        self.logs = root / "logs"
        self.run = root / "run"
        self.runner = root / "runner"
        self._lock = self.run / "lock"
        self._variables = self.run / "stack.json"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Makes the folder and keeps it to this process. The kernel frees the lock however the process ends."""
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            for folder in (self.secrets, self.logs, self.run):
                folder.mkdir(0o700, exist_ok=True)
            lock = self._lock.open("a")
        except OSError as error:
            raise InvalidInputError(
                f"Cannot use {self.root} as the data folder ({error.strerror}). Choose another with --data-dir."
            ) from None
        with lock:
            # Another command holds the lock for an instant when it looks for a running stack.
            deadline = time.monotonic() + 0.3
            while not _try_lock(lock, fcntl.LOCK_EX):
                if time.monotonic() > deadline:
                    raise ConflictError(
                        f"Armillary is already running from {self.root}. Stop it, or give this one another --data-dir."
                    )
                time.sleep(0.02)
            self._variables.unlink(missing_ok=True)
            try:
                yield
            finally:
                self._variables.unlink(missing_ok=True)

    def publish(self, variables: dict[str, str]) -> None:
        """Records the running stack's settings for other commands."""
        draft = self._variables.with_suffix(".new")
        draft.touch(0o600)
        draft.write_text(json.dumps(variables))
        draft.replace(self._variables)

    def running_stack(self) -> dict[str, str] | None:
        """The settings of the stack that holds this folder, if one does."""
        try:
            with self._lock.open() as lock:
                if _try_lock(lock, fcntl.LOCK_SH):
                    return None
            variables: dict[str, str] = json.loads(self._variables.read_text())
        except PermissionError:
            raise InvalidInputError(f"Cannot read {self.root}. Run this as the user who runs the stack.") from None
        except OSError:
            return None
        return variables
