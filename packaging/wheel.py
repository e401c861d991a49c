"""Puts a built binary and the Python module into a wheel, for pip and uv: wheel.py BINARY FOLDER"""

import base64
import hashlib
import platform
import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODULE = ROOT / "python/computer_chess"
EXECUTABLE_FILE = 0o100755
PLAIN_FILE = 0o100644


def platform_tag(binary: bytes) -> str:
    """The oldest system that the binary runs on."""
    if sys.platform == "linux":
        glibc = max(int(minor) for minor in re.findall(rb"GLIBC_2\.(\d+)", binary))
        return f"manylinux_2_{glibc}_{platform.machine()}"
    elif sys.platform == "darwin":
        return f"macosx_11_0_{platform.machine()}"
    else:
        return sysconfig.get_platform().replace("-", "_")


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def main(binary: Path, folder: Path) -> None:
    version = subprocess.check_output([binary.resolve(), "--version"], text=True).split()[1]
    program = binary.read_bytes()
    name, tag = f"computer_chess-{version}", f"py3-none-{platform_tag(program)}"
    metadata = (
        f"Metadata-Version: 2.4\nName: computer-chess\nVersion: {version}\n"
        "Summary: A chess server where people, AI agents and engines play and get rated\n"
        "License-Expression: GPL-3.0-or-later\nLicense-File: LICENSE\nRequires-Python: >=3.9\n"
        "Description-Content-Type: text/markdown\n\n"
    )
    module = sorted(path for path in MODULE.iterdir() if path.is_file())
    files = {f"{MODULE.name}/{path.name}": path.read_bytes() for path in module} | {
        f"{name}.data/scripts/{binary.name}": program,
        f"{name}.dist-info/licenses/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"{name}.dist-info/METADATA": metadata.encode() + (ROOT / "README.md").read_bytes(),
        f"{name}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    record = f"{name}.dist-info/RECORD"
    files[record] = ("".join(record_line(*file) for file in files.items()) + f"{record},,\n").encode()

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for entry, content in files.items():
            info = zipfile.ZipInfo(entry)
            info.external_attr = (EXECUTABLE_FILE if content is program else PLAIN_FILE) << 16
            wheel.writestr(info, content, zipfile.ZIP_DEFLATED)
    print(path)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
