from tests.program import Radar

OLD_ITEMS = """
import secrets
from datetime import datetime, UTC
long_ago = datetime(2020, 1, 1, tzinfo=UTC)
Candidate.objects.bulk_create(
    Candidate(
        key=str(n), url=f"https://news.example/{n}", title=f"Kiln number{n}", state="dropped",
        summary=" ".join(secrets.token_hex(4) for _ in range(60)), published_at=long_ago, first_seen_at=long_ago,
    )
    for n in range(5000)
)
"""


def test_pruning_shrinks_the_file_and_old_items_are_still_found(tmp_path):
    radar = Radar(tmp_path / "on-sqlite")
    radar.run("manage", "shell", "-c", OLD_ITEMS)
    database = radar.home / "radar.sqlite3"
    before = database.stat().st_size
    radar.run("now")
    assert database.stat().st_size < before / 2
    assert "Kiln number77" in radar.run("search", "number77").stdout
