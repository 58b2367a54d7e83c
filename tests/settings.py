"""Radar's settings, cut off from the developer's own home, keys and network."""

import atexit
import os
import shutil
import tempfile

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
    RADAR_DATABASE_URL=os.environ.get("RADAR_TEST_DATABASE_URL", ""),
)

from radar_site.settings import *  # noqa: E402, F403
from radar_site.settings import DATABASES, RADAR_DATABASE_URL  # noqa: E402

# A real file, so that threads and child processes share it and lock it as they do in use.
DATABASES["default"]["TEST"] = {
    "NAME": f"radar_test_{os.getpid()}" if RADAR_DATABASE_URL else f"{scratch}/test.sqlite3"
}
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "testserver"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
