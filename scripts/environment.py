"""Makes the clone's virtual environment on first use, and again when the dependencies change.

Run by the launchers with the system's Python, so it must start on an old one to say that it is too old.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "installed.txt"


def main() -> int:
    extra = "[dev]" if "--dev" in sys.argv else ""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() in (wanted + extra, wanted + "[dev]"):
        return 0
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        print(f"pi-1c needs Python 3.11 or newer; this is {sys.version.split()[0]}.", file=sys.stderr)
        return 2
    print(f"Setting up {ENVIRONMENT} ...", file=sys.stderr)
    if (uv := shutil.which("uv")) and os.path.isabs(uv):  # Windows would also find one in the current folder.
        create = [uv, "venv", "--quiet", "--seed", "--allow-existing", "--python", sys.executable, str(ENVIRONMENT)]
        install = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", str(PYTHON)]
    else:
        create = [sys.executable, "-m", "venv", str(ENVIRONMENT)]
        install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    ready = PYTHON.exists() and STAMP.exists()
    for command in ([] if ready else [create]) + [[*install, "--editable", f".{extra}"]]:
        # Standard output may be a protocol stream, and standard input the user's request.
        if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode:
            print("Setting up failed. Check the network or proxy, and run the command again.", file=sys.stderr)
            return 2
    link_by_relative_path()
    STAMP.write_text(wanted + extra)
    return 0


def link_by_relative_path() -> None:
    """Python before 3.13 reads a .pth file in the locale's encoding, and so loses a clone with Cyrillic in its path."""
    for link in ENVIRONMENT.glob("[Ll]ib/**/site-packages/*pi_1c*.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent), encoding="ascii")


if __name__ == "__main__":
    sys.exit(main())
