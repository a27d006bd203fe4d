"""Install all that the checks need into .venv, and run them: style, types, layers and tests."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
TORCH = "torch==2.13.0"


def run(*command: str | Path) -> None:
    print("+", *command, flush=True)
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def install() -> None:
    if not PROGRAMS.exists():
        venv.create(PROGRAMS.parent, with_pip=True)
    run(PROGRAMS / "python", "-m", "pip", "install", "--quiet", TORCH, "--editable", ".[dev]")
    run(PROGRAMS / "python", "scripts/install_spacy_model.py")
    # Anywhere else, the browser tests are skipped until Chromium is on the PATH.
    if not shutil.which("chromium") and shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", "--yes", "--no-install-recommends", "chromium")


if __name__ == "__main__":
    install()
    run(PROGRAMS / "ruff", "check")
    run(PROGRAMS / "ruff", "format", "--check")
    run(PROGRAMS / "lint-imports")
    run(PROGRAMS / "mypy")
    run(PROGRAMS / "pytest", "-q", "-rs", *sys.argv[1:])
