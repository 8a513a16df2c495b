"""Packs a binary into a release archive, and writes checksums. `release.sh` runs it.

The same binary and files give the same bytes.
"""

import argparse
import gzip
import hashlib
import io
import platform
import shutil
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SYSTEM = {"Darwin": "macos"}.get(platform.system(), platform.system().lower())
MACHINE = {"AMD64": "x86_64", "arm64": "aarch64"}.get(platform.machine(), platform.machine())
COMPLETIONS = {
    "bash": "tickpit.bash",
    "fish": "tickpit.fish",
    "powershell": "_tickpit.ps1",
    "zsh": "_tickpit",
}

Files = dict[str, tuple[bytes, int]]
"""By path, the contents and the mode."""


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


def files_with(binary: Path) -> Files:
    files = {"tickpit.exe" if SYSTEM == "windows" else "tickpit": (binary.read_bytes(), 0o755)}
    files["man/tickpit.1"] = subprocess.check_output([binary, "man"]), 0o644
    for shell, name in COMPLETIONS.items():
        script = subprocess.check_output([binary, "completions", shell])
        files[f"completions/{name}"] = script, 0o644
    # Only tracked files, since deploy/ may also hold a host's secrets.
    wanted = ["README.md", "CHANGELOG.md", "deploy", "docs", "examples"]
    for entry in git("ls-files", "-z", "--stage", *wanted).split("\0")[:-1]:
        facts, path = entry.split("\t", 1)
        files[path] = (ROOT / path).read_bytes(), 0o755 if facts.startswith("100755") else 0o644
    return files


def write_tar(path: Path, files: Files, seconds: int) -> None:
    with gzip.GzipFile(path, "wb", mtime=0) as packed, tarfile.open(None, "w", packed) as archive:
        for name, (contents, mode) in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(contents), mode, seconds
            archive.addfile(entry, io.BytesIO(contents))


def write_zip(path: Path, files: Files, seconds: int) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, (contents, _) in sorted(files.items()):
            entry = zipfile.ZipInfo(name, time.gmtime(seconds)[:6])
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)


def write_checksum(path: Path) -> None:
    line = f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
    Path(f"{path}.sha256").write_bytes(line.encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write into")
    parser.add_argument("--binary", type=Path, required=True)
    parser.add_argument("--wheel", type=Path, help="is copied there too")
    flags = parser.parse_args()
    binary = flags.binary.absolute()
    if not binary.is_file():
        parser.error(f"there is no file {binary}; give the path of a tickpit binary")

    version = subprocess.check_output([binary, "--version"], text=True).split()[-1]
    name = f"tickpit-{version}-{SYSTEM}-{MACHINE}"
    files = {f"{name}/{path}": file for path, file in files_with(binary).items()}
    ending, write = ("zip", write_zip) if SYSTEM == "windows" else ("tar.gz", write_tar)
    archive = flags.out / f"{name}.{ending}"
    write(archive, files, int(git("log", "-1", "--format=%ct")))
    write_checksum(archive)
    if flags.wheel:
        write_checksum(Path(shutil.copy(flags.wheel, flags.out)))
    print(archive)


if __name__ == "__main__":
    main()
