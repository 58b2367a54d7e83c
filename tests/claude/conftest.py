import pytest

from radar_site.core.claude import gateway
from tests.claude.standin import Claude


@pytest.fixture
def claude(settings, monkeypatch):
    """Radar has a key, for a stand-in. A request that the real API would refuse fails the test."""
    monkeypatch.setattr(gateway, "RETRY_SECONDS", (0, 0))
    with Claude() as server:
        for name, value in server.env.items():
            setattr(settings, name, value)
        yield server
    assert server.violations == []
