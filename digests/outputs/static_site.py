"""The public site as plain files, for a static host."""

import json
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.urls import reverse

from digests import feed, files, pages
from digests.models import Digest, Dispatch, Publication
from digests.outputs.outcomes import Later
from radar_site.core.errors import RadarError

INVENTORY = ".radar-export.json"  # What Radar wrote, and so all that it may replace or remove.


def _pages(site: pages.Site) -> Iterator[tuple[str, str]]:
    """Each page's path and text."""
    for number in pages.archive_numbers():
        yield pages.archive_path(number), pages.archive(site, number)
    yield "/latest/", pages.latest(site)
    yield reverse("digests:feed"), feed.render(site)
    yield "/404.html", pages.message(site, "missing")
    for digest in Digest.objects.public().iterator():
        yield from pages.digest_and_stories(site, digest)


def _files(site: pages.Site) -> Iterator[tuple[str, bytes]]:
    for asset in (settings.ASSETS / "static" / "public").iterdir():
        yield f"static/public/{asset.name}", asset.read_bytes()
    for path, text in _pages(site):
        yield path[1:] + "index.html" * path.endswith("/"), text.encode()


def _inventory(folder: Path) -> set[str]:
    if (folder / INVENTORY).exists():
        try:
            return set(json.loads((folder / INVENTORY).read_bytes()))
        except (ValueError, TypeError):
            raise RadarError(f"{folder / INVENTORY} is damaged. Export to an empty folder.") from None
    if any((folder / name).exists() for name in ("index.html", "404.html", "feed.xml", "digests", "latest", "page")):
        raise RadarError(f"{folder} already holds a site that Radar did not write. Choose an empty folder.")
    return set()


def _remove(folder: Path, name: str) -> None:
    path = (folder / name).resolve()
    if path.is_relative_to(folder):
        path.unlink(missing_ok=True)
        while (path := path.parent) != folder and path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def export(folder: Path, url: str) -> int:
    """Bring the folder up to date with the site as readers will find it at `url`. Gives the number of files."""
    folder = folder.expanduser().resolve()
    if settings.RADAR_HOME.resolve().is_relative_to(folder):
        raise RadarError(f"Uploading {folder} would publish Radar's database and keys. Choose an empty folder.")
    if "?" in url or "#" in url:
        raise RadarError("Give the site's address without a “?” or a “#”, as in https://you.github.io/radar.")
    before, written = _inventory(folder), set()
    files.write(folder / INVENTORY, json.dumps(sorted(before), indent=0).encode())
    try:
        for name, content in _files(pages.Site.exported(url)):
            written.add(name)
            files.write(folder / name, content)
        for name in before - written:
            _remove(folder, name)
        before = set()
    finally:
        files.write(folder / INVENTORY, json.dumps(sorted(before | written), indent=0).encode())
    return len(written)


def send(dispatch: Dispatch, publication: Publication) -> str:
    try:
        count = export(Path(publication.static_folder), publication.static_url)
    except OSError as error:
        raise Later(str(error)) from error
    return f"Exported {count} files to {publication.static_folder}."
