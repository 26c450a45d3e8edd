"""Serves the built dashboard. Its files are the same for everyone, so they need no token."""

import re

from fastapi import APIRouter
from fastapi.responses import FileResponse

from armillary.infra.errors import NotFoundError, UnavailableError
from armillary.infra.resources import DASHBOARD

router = APIRouter(include_in_schema=False)
_FILE = re.compile(r"/(assets/)?[\w-][\w.-]{0,150}\.(js|css|html|svg|png|ico|woff2?|webmanifest)", re.ASCII)


def is_dashboard_file(path: str) -> bool:
    return path == "/" or _FILE.fullmatch(path) is not None


def _file(name: str, caching: str) -> FileResponse:
    if not is_dashboard_file(f"/{name}") or not (DASHBOARD / name).is_file():
        raise NotFoundError(f"There is nothing at /{name}.")
    return FileResponse(DASHBOARD / name, headers={"Cache-Control": caching})


@router.api_route("/", methods=["GET", "HEAD"])
def index() -> FileResponse:
    if not (DASHBOARD / "index.html").is_file():
        raise UnavailableError("The dashboard has not been built. Run `make dashboard` in the checkout.")
    return _file("index.html", "no-cache")


@router.api_route("/assets/{name}", methods=["GET", "HEAD"])
def asset(name: str) -> FileResponse:
    """An asset's name holds a hash of its content."""
    return _file(f"assets/{name}", "public, max-age=31536000, immutable")


@router.api_route("/{stem}.{extension}", methods=["GET", "HEAD"])
def top_level_file(stem: str, extension: str) -> FileResponse:
    return _file(f"{stem}.{extension}", "no-cache")
