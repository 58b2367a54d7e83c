from textwrap import dedent

from django.core import serializers

from sources.models import Candidate, Source
from stories.models import Tool
from stories.stack import importing
from tests.factories import make_candidate

SECRET = "s3cr3tvalue"


def load(text, name="stack.yaml"):
    return importing.import_file(name, dedent(text).encode() if isinstance(text, str) else text)


def pins():
    """Each tool's version, with >= before the lower end of a range."""
    return {tool.name: ">=" * tool.at_least + tool.version for tool in Tool.objects.all()}


def stored():
    return serializers.serialize("json", [*Tool.objects.all(), *Source.objects.all()])


def targets(kind):
    return sorted(Source.objects.filter(kind=kind).values_list("target", flat=True))


def make_release(tag, notes="### Breaking changes\n- Removed `--fast`.", repo="acme/kiln", **facts):
    return make_candidate(
        f"kiln {tag}",
        source=Source.objects.filter(kind="github_releases", target=repo).first(),
        kind=Candidate.Kind.RELEASE,
        url=f"https://github.com/{repo}/releases/tag/{tag}",
        body=notes,
        facts={"repo": repo, "version": tag, **facts},
    )
