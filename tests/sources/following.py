"""Sources on a loopback site."""

from sources.models import Source
from tests.atom import atom
from tests.factories import make_source


def feed(name="Kiln"):
    return atom((name, f"https://a.example/{name}", ""))


def follow(site, path="/feed", body=None, status=200, headers=None, **fields):
    return make_source(target=site.serve(path, feed(path[1:]) if body is None else body, status, headers), **fields)


def now(source):
    return Source.objects.get(pk=source.pk)


def paths(site):
    return [asked.path for asked in site.requests]
