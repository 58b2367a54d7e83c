"""yarn.lock: Yarn 1's own format, and the YAML of later versions."""

import re
from collections import defaultdict
from urllib.parse import unquote

from stories.stack.entries import Contents, Entry, Unreadable
from stories.stack.formats import npm, typed_yaml
from stories.stack.formats.npm import Table

LINE = re.compile(r'(?P<indent> {2}| {4})"?(?P<key>[^\s"]+?)"?(?::| +"?(?P<value>.*?)"?)')


def _classic_packages(text: str) -> Table:
    """In the shape that later versions have: each package under the requests that it satisfies."""
    packages: Table = {}
    package: Table = {}
    for number, line in enumerate(map(str.rstrip, text.split("\n")), 1):
        if not line or line.startswith("#"):
            continue
        if line.endswith(":") and not line[0].isspace():
            package = packages[line[:-1].replace('"', "")] = {}
        elif not (found := LINE.fullmatch(line)):
            raise Unreadable(f"Line {number} is not as Yarn writes it. Run `yarn install` to mend the file.")
        elif len(found["indent"]) == 4:
            package.setdefault("dependencies", {})[found["key"]] = found["value"]
        elif found["value"]:
            package[found["key"]] = found["value"]
    return packages


def _entry(request: str, package: Table) -> Entry:
    """A request is "name@range". Later versions write "name@npm:range", and name any odd address last."""
    name, _, wanted = request[1:].partition("@")
    wanted = re.sub(r"^patch:.[^@]*@|#.*", "", unquote(wanted)) if wanted.startswith("patch:") else wanted
    wanted = re.sub(r"^npm:(?!.+@)", "", wanted)
    tarball = package.get("resolved") or unquote(package.get("resolution", "").partition("__archiveUrl=")[2])
    return npm.locked_entry(request[0] + name, wanted, package.get("version", ""), tarball)


def _requests(package: Table) -> list[str]:
    return [f"{name}@{wanted}" for name, wanted in package.get("dependencies", {}).items()]


def _by_request(packages: Table) -> Table:
    return {request: package for requests, package in packages.items() for request in requests.split(", ")}


def read_classic(text: str) -> Contents:
    packages = _by_request(_classic_packages(text))
    needed = {request for package in packages.values() for request in _requests(package)}
    named = defaultdict(list)
    for request, package in packages.items():
        entry = _entry(request, package)
        entry.direct &= request not in needed
        named[entry.name].append(entry)
    contents = Contents(partial_without="package.json")
    for entries in named.values():
        if len({entry.version for entry in entries}) > 1:
            # A version that only some other package asks for may not be the user's.
            for entry in entries:
                entry.version = entry.version if entry.direct else ""
        contents.entries.extend(entries)
    return contents


def read(text: str) -> Contents:
    packages = _by_request(typed_yaml.load(text)[0])
    contents = Contents()
    for workspace in (package for request, package in packages.items() if "@workspace:" in request):
        for name, wanted in workspace.get("dependencies", {}).items():
            # Yarn 2 and 3 leave the protocol out of a dependency, but not out of its package's heading.
            request = next((each for each in (f"{name}@{wanted}", f"{name}@npm:{wanted}") if each in packages), "")
            package = packages.get(request, {})
            is_own = "@workspace:" in package.get("resolution", "")
            contents.entries.append(_entry(f"{name}@{'workspace:*' if is_own else wanted}", package))
    return contents
