"""Builds this platform's archive, npm packages and Claude Desktop bundle into dist/."""

import json
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
NAME = "mcp-pdf-reader"
PROGRAM = NAME + (".exe" if sys.platform == "win32" else "")
# As Node names them.
CPU = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}[platform.machine().lower()]
PLATFORM = f"{sys.platform}-{CPU}"
PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"]
LICENCE_FILES = ("licen", "copying", "notice", "unlicense")


def output(*command: object, folder: Path = ROOT) -> str:
    program = shutil.which(str(command[0])) or sys.exit(f"{command[0]} is not installed")
    return subprocess.check_output([program, *map(str, command[1:])], cwd=folder, encoding="utf-8")


def third_party(binary: Path, packages: list[dict]) -> str:
    """The licences of PDFium and of every crate in the binary; a text that many share, once."""
    pdfium = output(binary, "licences") or sys.exit("Build without PDFIUM_LIB_PATH, to get PDFium's licences.")
    tree = output("cargo", "tree", "--locked", "-p", NAME, "-e", "normal", "--prefix", "none")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    holders: dict[str, list[str]] = {}
    for package in packages:
        if package["source"] and (package["name"], "v" + package["version"]) in used:
            files = sorted(Path(package["manifest_path"]).parent.iterdir())
            texts = [file.read_text("utf-8", "replace") for file in files if file.is_file() and file.name.lower().startswith(LICENCE_FILES)]
            for text in texts or [f"Under {package['license']}, by {', '.join(package['authors'])}."]:
                holders.setdefault(text, []).append(f"{package['name']} {package['version']}")
    return pdfium + "".join(f"==== {', '.join(names)} ====\n\n{text}\n" for text, names in holders.items())


def main() -> None:
    output("cargo", "build", "--locked", "--release", "-p", NAME)
    workspace = json.loads(output("cargo", "metadata", "--locked", "--format-version", 1))
    crate = next(package for package in workspace["packages"] if package["name"] == NAME)
    binary = Path(workspace["target_directory"]) / "release" / PROGRAM
    licences = third_party(binary, workspace["packages"])
    about = {key: crate[key] for key in ("name", "version", "description", "license")}
    stem = f"{NAME}-{crate['version']}-{PLATFORM}"
    DIST.mkdir(exist_ok=True)

    with tempfile.TemporaryDirectory() as scratch:

        def staged(name: str, program: Path, manifests: dict[str, dict]) -> Path:
            (folder := Path(scratch, name)).mkdir()
            for file in (program, ROOT / "README.md", ROOT / "LICENSE-MIT", ROOT / "LICENSE-APACHE"):
                shutil.copy(file, folder)
            (folder / "THIRD-PARTY-LICENSES.txt").write_text(licences, "utf-8")
            for file, manifest in manifests.items():
                (folder / file).write_text(json.dumps(manifest, indent=2), "utf-8")
            return folder

        staged(stem, binary, {})
        shutil.make_archive(str(DIST / stem), "zip" if sys.platform == "win32" else "gztar", scratch, stem)

        own = about | {"name": f"{NAME}-{PLATFORM}", "os": [sys.platform], "cpu": [CPU]}
        launcher = about | {"bin": {NAME: "launcher.js"}, "optionalDependencies": {f"{NAME}-{each}": crate["version"] for each in PLATFORMS}}
        for name, program, manifest in (("own", binary, own), ("launcher", ROOT / "packaging/launcher.js", launcher)):
            output("npm", "pack", "--silent", "--pack-destination", DIST, folder=staged(name, program, {"package.json": manifest}))

        bundle = about | {
            "manifest_version": "0.3",
            "display_name": "PDF reader",
            "author": {"name": f"The {NAME} contributors"},
            "server": {"type": "binary", "entry_point": PROGRAM, "mcp_config": {"command": "${__dirname}/" + PROGRAM, "args": [], "env": {"MCP_PDF_TESSERACT": "${user_config.tesseract}"}}},
            "user_config": {"tesseract": {"type": "file", "title": "Tesseract", "description": "The tesseract program, to read scans with.", "default": "tesseract"}},
            "compatibility": {"platforms": [sys.platform]},
        }
        zipped = shutil.make_archive(str(Path(scratch, stem)), "zip", staged("bundle", binary, {"manifest.json": bundle}))
        shutil.move(zipped, DIST / f"{stem}.mcpb")
    print(*sorted(DIST.iterdir()), sep="\n")


main()
