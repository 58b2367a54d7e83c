"""Radar's settings, cut off from the developer's own home, keys and network."""

import atexit
import os
import shutil
import tempfile

from tests.postgres import Postgres

for name in [name for name in os.environ if name.startswith("RADAR_") and not name.startswith("RADAR_TEST_")]:
    del os.environ[name]

scratch = tempfile.mkdtemp(prefix="radar-test-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
os.environ.update(
    RADAR_HOME=scratch,
    RADAR_ALLOWED_NETWORKS="127.0.0.0/8",
    RADAR_STARTER_SOURCES="0",
    RADAR_SANDBOX="off",
    RADAR_EMBEDDINGS="0",
)
on_postgresql = os.environ.get("RADAR_TEST_DATABASE") == "postgresql"
if on_postgresql:
    server = Postgres()
    atexit.register(server.close)
    os.environ["RADAR_DATABASE_URL"] = server.url

from radar_site.settings import *  # noqa: E402, F403
from radar_site.settings import DATABASES  # noqa: E402

if not on_postgresql:
    # A real file, so that threads and child processes share it and lock it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": f"{scratch}/test.sqlite3"}
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "testserver"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
