"""Tell the public registries from an index that may hold someone's private packages. No request is made."""

from urllib.parse import urlsplit

from stories.models import Tool


def is_private(ecosystem: str, address: str) -> bool:
    """A mirror counts as private, since its address doesn't show what else it serves."""
    host = urlsplit(address).hostname
    if ecosystem == Tool.Ecosystem.PYPI:
        from pypi_simple import PYPI_SIMPLE_ENDPOINT

        return host != urlsplit(PYPI_SIMPLE_ENDPOINT).hostname

    from packageurl.contrib.url2purl import url2purl

    # The library knows npm's registry, and Yarn's name for it, by the address of any package there.
    package = url2purl(f"https://{host}/any/1.0.0")  # type: ignore[no-untyped-call]
    return package is None or package.type != "npm"
