"""The sample packages, as a registry, their repositories and OSV would give them."""

import json
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import yaml

# PyPI takes no version with a "+". So a command that is copied from the demo can't install a stranger's package.
VERSION = "1.0+sample"
OWNER = "radar-sample"


def _wheel(name: str, code: str) -> bytes:
    info = f"{name}-{VERSION}.dist-info"
    files = {
        f"{name}.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {VERSION}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with ZipFile(held := BytesIO(), "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return held.getvalue()


def pages() -> Iterator[tuple[str, bytes]]:
    yield "/v1/query", b"{}"
    for name, package in yaml.safe_load(Path(__file__).with_name("packages.yaml").read_text()).items():
        filename, links = f"{name}-{VERSION}-py3-none-any.whl", {"Source": f"https://github.com/{OWNER}/{name}"}
        info = {"name": name, "version": VERSION, "summary": package["summary"], "project_urls": links}
        yield f"/pypi/{name}/json", json.dumps({"info": info}).encode()
        yield f"/simple/{name}/", f'<a href="/files/{filename}">{filename}</a>'.encode()
        yield f"/files/{filename}", _wheel(name, package["code"])
        yield f"/{OWNER}/{name}/HEAD/pyproject.toml", f'[project]\nname = "{name}"\n'.encode()
