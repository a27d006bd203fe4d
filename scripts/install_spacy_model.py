"""Install spaCy's English model, which ERRANT needs, for the Python that runs this script.

spaCy's own download comes from GitHub. Where that cannot be reached, the model is taken from conda-forge.
"""

import hashlib
import io
import subprocess
import sys
import sysconfig
import tarfile
import urllib.request
import zipfile
from importlib.util import find_spec
from pathlib import Path

MODEL = "en_core_web_sm"
SPACY_SECONDS = 40
CONDA_NAME = f"spacy-model-{MODEL}-3.8.0-pyhd8ed1ab_0"
CONDA_URL = f"https://conda.anaconda.org/conda-forge/noarch/{CONDA_NAME}.conda"
CONDA_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def install_with_spacy() -> bool:
    command = [sys.executable, "-m", "spacy", "download", MODEL]
    try:
        return subprocess.run(command, capture_output=True, timeout=SPACY_SECONDS).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def install_from_conda_forge() -> None:
    """A conda package is a zip file around a compressed tar, whose site-packages folder is ready to use."""
    with urllib.request.urlopen(CONDA_URL, timeout=60) as response:
        package = response.read()
    if hashlib.sha256(package).hexdigest() != CONDA_SHA256:
        raise OSError("the download does not have the expected hash")
    with (
        zipfile.ZipFile(io.BytesIO(package)) as outer,
        tarfile.open(fileobj=outer.open(f"pkg-{CONDA_NAME}.tar.zst"), mode="r|zst") as files,
    ):
        for member in files:
            if member.name.startswith("site-packages/") and (content := files.extractfile(member)):
                path = Path(sysconfig.get_path("purelib"), member.name.removeprefix("site-packages/"))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())


def main() -> None:
    if find_spec(MODEL):
        return
    print(f"Installing {MODEL} with spaCy's downloader", flush=True)
    if not install_with_spacy():
        print("That failed; installing it from conda-forge", flush=True)
        try:
            install_from_conda_forge()
        except OSError as error:
            sys.exit(f"could not install {MODEL} from conda-forge: {error}")


if __name__ == "__main__":
    main()
