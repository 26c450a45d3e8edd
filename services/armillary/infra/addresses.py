"""How a service finds Postgres and Redis: a URL in the settings, else compose's generated passwords."""

import secrets
from pathlib import Path

from armillary.infra.errors import UnavailableError
from armillary.infra.settings import get_settings

POSTGRES_PASSWORD = "postgres_password"
REDIS_PASSWORD = "redis_password"


def ensure_secret(path: Path, mode: int = 0o600) -> str:
    """Returns the secret in `path`, making one on first use."""
    if not path.exists():
        draft = path.with_suffix(".new")
        draft.touch(mode)
        draft.write_text(secrets.token_hex(24))
        draft.replace(path)
    return path.read_text().strip()


def _generated(name: str, variable: str) -> str:
    folder = get_settings().secrets_dir
    if folder is None:
        raise UnavailableError(f"No server is configured. Start with `armillary up`, or set {variable}.")
    try:
        return (folder / name).read_text().strip()
    except OSError as error:
        raise UnavailableError(f"Cannot read {folder / name} ({error.strerror}). Run the init service.") from None


def database_url() -> str:
    """A URL that libpq understands."""
    if url := get_settings().database_url:
        return url.get_secret_value()
    return f"postgresql://armillary:{_generated(POSTGRES_PASSWORD, 'ARMILLARY_DATABASE_URL')}@postgres/armillary"


def redis_url() -> str:
    if url := get_settings().redis_url:
        return url.get_secret_value()
    return f"redis://:{_generated(REDIS_PASSWORD, 'ARMILLARY_REDIS_URL')}@redis:6379/0"
