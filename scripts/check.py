"""Install all that the checks need into .venv, and run them: style, types, layers, wheel and tests."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
TORCH = "torch==2.13.0"
LARGEST_WHEEL, LARGEST_INSTALL = 100_000_000, 400_000_000
OFFLINE = """
import sys
def refuse(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo"), "Emendo went to the network"
sys.addaudithook(refuse)
from emendo.cli import main
main()
"""


def run(*command: str | Path) -> None:
    print(f"{time.strftime('%X')} +", *command, flush=True)
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def together(*jobs: Callable[[], None]) -> None:
    """Each keeps one core busy at most."""
    with ThreadPoolExecutor() as pool:
        for started in [pool.submit(job) for job in jobs]:
            started.result()


def install_packages() -> None:
    """On Linux torch brings gigabytes of CUDA, which uv fetches side by side and pip in turn."""
    if not PROGRAMS.exists():
        venv.create(PROGRAMS.parent, with_pip=True)
    python = PROGRAMS / "python"
    run(python, "-m", "pip", "install", "--quiet", "uv")
    run(PROGRAMS / "uv", "pip", "install", "--quiet", "--python", python, TORCH, "--editable", ".[dev]")
    run(python, "scripts/install_spacy_model.py")


def install_browser() -> None:
    """Anywhere but as root on Debian, the browser tests are skipped until Chromium is on the PATH."""
    if not shutil.which("chromium") and shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", "--yes", "--no-install-recommends", "chromium")


def check_source() -> None:
    run(PROGRAMS / "ruff", "check")
    run(PROGRAMS / "ruff", "format", "--check")
    run(PROGRAMS / "lint-imports")
    run(PROGRAMS / "mypy")


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def check_wheel() -> None:
    """A wheel built from the sdist must fit a package index, and correct text with no extras or network."""
    with tempfile.TemporaryDirectory() as folder:
        run(PROGRAMS / "python", "-m", "build", "--quiet", "--outdir", folder)
        (wheel,) = Path(folder).glob("*.whl")
        if wheel.stat().st_size >= LARGEST_WHEEL:
            sys.exit(f"the wheel has {wheel.stat().st_size:,} bytes")
        venv.create(plain := Path(folder, "plain install"), with_pip=True)
        python, empty = plain / PROGRAMS.name / "python", size(plain)
        run(python, "-m", "pip", "install", "--quiet", wheel)
        print(f"The plain install has {(installed := size(plain) - empty):,} bytes.")
        if installed >= LARGEST_INSTALL:
            sys.exit("the plain install is too large")
        for command in [python.with_name("emendo")], [python, "-c", OFFLINE]:
            corrected = subprocess.check_output([*command, "correct"], input=b"They is here.", cwd=folder)
            if corrected != b"They are here.":
                sys.exit(f"the installed wheel wrote {corrected!r}")


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each process of the tests compiles torch anew.
    together(install_packages, install_browser)
    together(check_source, check_wheel)
    os.environ["OMP_NUM_THREADS"] = "1"  # Each worker's torch would otherwise spin on every core.
    run(PROGRAMS / "pytest", "-q", "-rs", "--numprocesses=2", "--dist=loadfile", *sys.argv[1:])
