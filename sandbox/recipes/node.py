"""npm packages: download with scripts off, then run the install scripts with no network."""

import json
import re
from typing import Any

from radar_site.core import registries
from radar_site.core.registries import Package
from sandbox import diagnosis
from sandbox.attempt import Attempt
from sandbox.box import HOME, PATH, Box
from sandbox.errors import NotTested
from sandbox.installed import COMMAND_NAME, Adoption, Command, Installed
from sandbox.recipes import downloads

MODULES = f"{HOME}/node_modules"
IMPORT = "await import(process.argv[1]); process.exit(0)"
SUBPATH = re.compile(r"\./[\w/-]+")
NPM = {f"npm_config_{setting}": "false" for setting in ("audit", "fund", "update_notifier", "progress")}
DOWNLOAD = {
    **NPM,
    "NODE_EXTRA_CA_CERTS": downloads.AUTHORITIES,
    "npm_config_fetch_retries": "1",
    "npm_config_fetch_retry_mintimeout": "500",
    # Some versions of npm run a folder's or a git dependency's `prepare` script despite --ignore-scripts.
    "npm_config_script_shell": "/bin/false",
    "npm_config_git": "/bin/false",
}
# Native modules are compiled against the headers beside Node, which node-gyp would otherwise download.
REBUILD = 'npm_config_nodedir="$(dirname "$(realpath "$(command -v node)")")/.." npm rebuild --ignore-scripts=false'


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _json(box: Box, path: str) -> dict[str, Any]:
    try:
        return _object(json.loads(b"".join(box.read(path).values())))
    except (ValueError, RecursionError) as error:
        raise NotTested("npm left a description of it that Radar cannot read.") from error


def _commands(package: Package, names: list[str]) -> list[Command]:
    spec, short = f"{package.name}@{package.version}", package.name.rpartition("/")[2]
    return [
        Command(
            name,
            [f"{MODULES}/.bin/{name}"],
            ["npx", "-y", spec] if name == short or len(names) == 1 else ["npx", "-y", "-p", spec, name],
        )
        for name in names
        if COMMAND_NAME.fullmatch(name)
    ]


def _entry_points(box: Box, name: str, manifest: dict[str, Any]) -> list[str]:
    exports = _object(manifest.get("exports"))
    subpaths = [name + key[1:] for key in exports if SUBPATH.fullmatch(key)]
    if any(key.startswith(".") for key in exports) and "." not in exports:
        return subpaths
    has_main = manifest.get("exports") or manifest.get("main") or box.read(f"{MODULES}/{name}/index.js")
    return [name, *subpaths] if has_main else []


def install(attempt: Attempt, box: Box, package: Package, pins: list[str]) -> Installed:
    spec = f"{package.name}@{package.version}"
    downloads.lend_authorities(box)
    box.write(f"{HOME}/package.json", b'{"private": true}')
    env = {**DOWNLOAD, "npm_config_registry": registries.address("npm")}
    job = box.download(["npm", "install", "--ignore-scripts", spec, *pins], env)
    downloads.require(box, job, package)

    # npm's own list of what it put in place, with each package's commands in their normal form.
    tree = {path: _object(one) for path, one in _json(box, f"{MODULES}/.package-lock.json")["packages"].items()}
    scripts = any(one.get("hasInstallScript") for one in tree.values())
    own = tree.pop(f"node_modules/{package.name}", {})
    named = {(one.get("name") or path.rpartition("node_modules/")[2], one.get("version")) for path, one in tree.items()}
    dependencies = sorted((str(name), str(version)) for name, version in named if version)
    attempt.vet_dependencies("npm", dependencies)

    manifest = _json(box, f"{MODULES}/{package.name}/package.json")
    readme = b"".join(box.read(f"{MODULES}/{package.name}/[Rr][Ee][Aa][Dd][Mm][Ee].md").values())
    installed = Installed(
        package,
        MODULES,
        {**NPM, "PATH": f"{MODULES}/.bin:{PATH}"},
        as_tool=Adoption(["npm", "install", "-g", spec]),
        as_library=Adoption(["npm", "install", spec], "package.json"),
        importer=["node", "--input-type=module", "-e", IMPORT],
        commands=_commands(package, list(_object(own.get("bin")))),
        modules=_entry_points(box, package.name, manifest),
        dependencies=dependencies,
        requires=list(_object(manifest.get("dependencies"))),
        optional=list(_object(manifest.get("peerDependenciesMeta"))),
        readme=readme.decode(errors="replace"),
        declares_server="mcpName" in manifest,
        runtime_too_old="EBADENGINE" in job.output,
    )
    if scripts or box.read(f"{MODULES}/**/binding.gyp"):
        scripts_job = box.run(["sh", "-c", REBUILD], installed.env)
        if scripts_job.code and installed.runtime_too_old:
            raise NotTested(f"{diagnosis.OTHER_RUNTIME}.")
        diagnosis.require(scripts_job, "Its install script fails")
    return installed
