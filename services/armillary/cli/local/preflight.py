"""Checks made before anything starts, each ending in one line that names the fix."""

import difflib
import errno
import os
import socket

from armillary.infra.errors import ConflictError, InvalidInputError, UnavailableError
from armillary.infra.settings import PREFIX, Settings


def warn_of_misspelt_settings() -> None:
    """Only a warning, since Compose and other versions have variables of their own."""
    known = [name.upper() for name in Settings.model_fields]
    for name in (variable.removeprefix(PREFIX) for variable in os.environ if variable.startswith(PREFIX)):
        if name.upper() not in known and (meant := difflib.get_close_matches(name.upper(), known, 1, 0.75)):
            print(f"{PREFIX}{name} is not a setting, and is ignored. Did you mean {PREFIX}{meant[0]}?", flush=True)


def check_vault(settings: Settings) -> None:
    vault = settings.vault
    fix = "Point --vault (or ARMILLARY_VAULT) at your folder of markdown."
    try:
        os.scandir(vault).close()
    except FileNotFoundError:
        raise InvalidInputError(f"The vault {vault} does not exist. {fix}") from None
    except NotADirectoryError:
        raise InvalidInputError(f"The vault {vault} is a file, not a folder. {fix}") from None
    except OSError as error:
        raise InvalidInputError(
            f"The vault {vault} cannot be read ({error.strerror}). Check its permissions."
        ) from None


def check_data_folder(settings: Settings) -> None:
    data, vault = settings.data_dir.resolve(), settings.vault.resolve()
    if data.is_relative_to(vault) and not any(part.startswith(".") for part in data.relative_to(vault).parts):
        raise InvalidInputError(f"The data folder {data} is inside the vault. Choose one outside it with --data-dir.")


def check_memory_is_apart(settings: Settings) -> None:
    """By the folders themselves, since two mounts of one folder have different paths."""
    for folder, _, _ in os.walk(settings.memory_folder):
        if settings.vault.samefile(folder):
            raise InvalidInputError(
                "The memory folder is the vault, or holds it, so agents could write your notes. "
                "Point ARMILLARY_MEMORY_DIR at a folder of its own, which may be inside the vault."
            )


def prepare_memory_folder(settings: Settings) -> None:
    memory = settings.memory_folder
    fix = "Point ARMILLARY_MEMORY_DIR at a folder that you can write."
    try:
        memory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInputError(f"Cannot use {memory} as the memory folder ({error.strerror}). {fix}") from None
    if not os.access(memory, os.R_OK | os.W_OK | os.X_OK):
        raise InvalidInputError(f"The memory folder {memory} cannot be written. {fix}")
    check_memory_is_apart(settings)


def check_port(settings: Settings) -> None:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        socket.create_server((settings.host, settings.port), family=family).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ConflictError(
                f"Port {settings.port} is taken. Stop what uses it, or choose another with --port."
            ) from None
        if error.errno == errno.EACCES:
            raise InvalidInputError(
                f"Only root may use port {settings.port}. Choose one above 1023 with --port."
            ) from None
        raise InvalidInputError(
            f"{settings.host} is not an address of this machine. Correct ARMILLARY_HOST, or unset it."
        ) from None


def check_redis(settings: Settings) -> None:
    if settings.redis_url:
        import redis

        try:
            with redis.Redis.from_url(settings.redis_url.get_secret_value(), socket_connect_timeout=3) as server:
                server.ping()
        except (redis.RedisError, ValueError) as error:
            raise UnavailableError(
                f"Cannot reach Redis ({error}). Check that it runs, and ARMILLARY_REDIS_URL."
            ) from None
