"""`python -m armillary.infra.settings_page > docs/configuration.md` writes the page of settings."""

from typing import Any

from armillary.infra.settings import PREFIX, Settings

INTRODUCTION = """\
# Configuration

Every setting is an environment variable. Under Docker, put them in `.env` beside `docker-compose.yml`. The
flags of `armillary up` win over their variables, and an empty variable counts as unset. A list is separated
by commas.

This page is made from the settings by `python -m armillary.infra.settings_page > docs/configuration.md`.

| Variable | Default | Meaning |
|---|---|---|
"""


def _shown(default: Any) -> str:
    if isinstance(default, dict):
        default = [f"{name}={value}" for name, value in default.items()]
    text = ", ".join(default) if isinstance(default, list) else "" if default is None else str(default)
    return f"`{text}`" if text else ""


def settings_page() -> str:
    """A setting whose default depends on the machine says what it is in its title."""
    rows = [
        f"| `{PREFIX}{name.upper()}` | {field.title or _shown(field.default)} | {field.description} |\n"
        for name, field in Settings.model_fields.items()
    ]
    return INTRODUCTION + "".join(rows)


if __name__ == "__main__":
    print(settings_page(), end="")
