"""PyPI, npm, OSV and GitHub's raw files on one loopback server, holding small packages that tests write."""

import io
import json
import tarfile
import zipfile
from collections import defaultdict
from urllib.parse import quote

# A build back end that needs no other package. It runs `build_step.py`, then hands over a wheel made beforehand.
# That step may name, in `NEEDS`, packages to ask for and then import, as setuptools does with `setup_requires`.
BACKEND = """
import glob, shutil
def get_requires_for_build_wheel(*args, **kwargs):
    import build_step
    return getattr(build_step, "NEEDS", [])
def build_wheel(folder, *args, **kwargs):
    for name in get_requires_for_build_wheel():
        __import__(name)
    return shutil.copy(glob.glob("*.whl")[0], folder).rpartition("/")[2]
"""
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def tarball(folder, files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def wheel(name, version, files, commands, headers):
    info = f"{name}-{version}.dist-info"
    files = {
        **files,
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *headers]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\n" + "".join(f"{k} = {v}:main\n" for k, v in commands.items()),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
        archive.writestr(f"{info}/RECORD", "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"]))
    return buffer.getvalue()


class Registry:
    def __init__(self, site):
        self.site, self.malware, self._links = site, set(), defaultdict(list)
        site.route("/v1/query", lambda asked: (200, {}, self._verdict(asked.json)))
        site.route("/v1/querybatch", lambda asked: (200, {}, {"results": [*map(self._verdict, asked.json["queries"])]}))
        self.pypi("wheel", files={"wheel/__init__.py": ""})

    def _verdict(self, query):
        return {"vulns": [{"id": "MAL-2026-1"}]} if query["package"]["name"] in self.malware else {}

    def downloads(self):
        return [asked.path.removeprefix("/files/") for asked in self.site.requests if asked.path.startswith("/files/")]

    def repository(self, name, files):
        for path, text in files.items():
            self.site.serve(f"/{name}/HEAD/{path}", text)

    def pypi(self, name, code="", *, version="1.0", commands=(), requires=(), build=None, files=None, **info):
        """`code` runs on import, and so also in each command. With a `build` step it is published as source only."""
        module = name.replace("-", "_")
        files = {f"{module}/__init__.py": f"def main(): pass\n{code}"} if files is None else files
        headers = [f"Requires-Dist: {one}" for one in requires] + [f"Requires-Python: {info.pop('python', '>=3')}"]
        filename = f"{module}-{version}-py3-none-any.whl"
        content = wheel(module, version, files, dict.fromkeys(commands, module), headers)
        if build is not None:
            source = {filename: content, "pyproject.toml": PYPROJECT, "backend.py": BACKEND, "build_step.py": build}
            filename, content = f"{module}-{version}.tar.gz", tarball(f"{module}-{version}", source)
        self._links[name].append(f'<a href="{self.site.serve(f"/files/{filename}", content)}">{filename}</a>')
        self.site.serve(f"/simple/{name}/", "".join(self._links[name]), headers={"Content-Type": "text/html"})
        if repo := info.pop("repo", None):
            info["project_urls"] = {"Source": f"https://github.com/{repo}"}
        self.site.serve(f"/pypi/{name}/json", {"info": {"name": name, "version": version, **info}})
        return f"pypi:{name}"

    def npm(self, name, code="", *, version="1.0.0", commands=(), files=None, **manifest):
        manifest |= {"name": name, "version": version, "bin": dict.fromkeys(commands, "index.js")}
        files = {"index.js": f"#!/usr/bin/env node\n{code}"} if files is None else files
        content = tarball("package", {"package.json": json.dumps(manifest), **files})
        manifest["dist"] = {"tarball": self.site.serve(f"/files/{name.replace('/', '-')}-{version}.tgz", content)}
        path = "/" + quote(name, safe="@")
        for spelling in (path, path.replace("%2F", "%2f")):
            self.site.serve(spelling, {"name": name, "dist-tags": {"latest": version}, "versions": {version: manifest}})
        for tag in ("latest", version):
            self.site.serve(f"{path}/{tag}", manifest)
        return f"npm:{name}"
