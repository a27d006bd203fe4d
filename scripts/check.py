"""Install all that the checks need into .venv, and run them: style, types, layers, wheel and tests."""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
TORCH = "torch==2.13.0"
LARGEST_WHEEL = 100_000_000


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


def check_wheel() -> None:
    """A wheel built from the sdist must fit a package index, and correct text with no extras."""
    with tempfile.TemporaryDirectory() as folder:
        run(PROGRAMS / "python", "-m", "build", "--quiet", "--outdir", folder)
        (wheel,) = Path(folder).glob("*.whl")
        if wheel.stat().st_size >= LARGEST_WHEEL:
            sys.exit(f"the wheel has {wheel.stat().st_size:,} bytes")
        venv.create(Path(folder, "plain"), with_pip=True)
        programs = Path(folder, "plain", PROGRAMS.name)
        run(programs / "python", "-m", "pip", "install", "--quiet", wheel)
        corrected = subprocess.check_output(
            [programs / "emendo", "correct"], input=b"They is here.", cwd=folder
        )
        if corrected != b"They are here.":
            sys.exit(f"the installed wheel wrote {corrected!r}")


if __name__ == "__main__":
    install()
    run(PROGRAMS / "ruff", "check")
    run(PROGRAMS / "ruff", "format", "--check")
    run(PROGRAMS / "lint-imports")
    run(PROGRAMS / "mypy")
    check_wheel()
    run(PROGRAMS / "pytest", "-q", "-rs", *sys.argv[1:])
