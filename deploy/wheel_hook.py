"""The Hatch build hook that puts the dashboard and the starter vault into the wheel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NEEDS_NODE = "Node 20.19 or newer, with npm"


def build_dashboard(frontend: Path, scratch: Path) -> Path:
    """Builds from a copy, because `npm ci` would replace the checkout's node_modules."""
    npm = shutil.which("npm")
    if npm is None:
        sys.exit(f"armillary: building the dashboard needs {NEEDS_NODE}. Install it from nodejs.org.")
    source, built = scratch / "frontend", scratch / "dashboard"
    shutil.copytree(frontend, source, ignore=shutil.ignore_patterns("node_modules"))
    env = {**os.environ, "ARMILLARY_DASHBOARD_OUT": str(built)}
    for step in (["ci", "--include=dev", "--no-audit", "--no-fund"], ["run", "build"]):
        if subprocess.run([npm, *step], cwd=source, env=env, stdout=sys.stderr, check=False).returncode != 0:
            sys.exit(f"armillary: `npm {' '.join(step)}` failed, as shown above. It needs {NEEDS_NODE}.")
    return built


class ShippedFiles(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # It reads both from the checkout.
        root = Path(self.root)
        dashboard = root / "services/armillary/dashboard"
        # The image's build brings a finished dashboard in place of its source.
        if (root / "frontend").is_dir():
            self._scratch = TemporaryDirectory(prefix="armillary-dashboard-")
            dashboard = build_dashboard(root / "frontend", Path(self._scratch.name))
        if not (dashboard / "index.html").is_file():
            sys.exit("armillary: there is no dashboard to put in the wheel. Build from a whole checkout.")
        build_data["force_include"] |= {
            str(dashboard): "armillary/dashboard",
            str(root / "starter-vault"): "armillary/starter-vault",
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if hasattr(self, "_scratch"):
            self._scratch.cleanup()
