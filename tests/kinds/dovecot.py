"""A real Dovecot on loopback, with a certificate from a throwaway authority."""

import imaplib
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import trustme

from tests.loopback import free_port
from tests.program import wait_until

PASSWORD = "sésame/?1"
CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_failure_delay = 0
mail_location = maildir:{folder}/mail/%n
mail_fsync = never
first_valid_uid = 1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


@dataclass
class Dovecot:
    port: int
    plain_port: int
    authority: Path

    def client(self, user):
        context = ssl.create_default_context(cafile=self.authority)
        client = imaplib.IMAP4_SSL("127.0.0.1", self.port, ssl_context=context, timeout=20)
        client.authenticate("PLAIN", lambda _: f"\0{user}\0{PASSWORD}".encode())
        return client


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(program):
    # Not pytest's folder: Dovecot drops root, and its sockets' paths must be short.
    folder = Path(tempfile.mkdtemp(prefix="dovecot-"))
    folder.chmod(0o755)
    account = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    (folder / "mail").mkdir()
    os.chown(folder / "mail", account.pw_uid, account.pw_gid)
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    ports = {"port": free_port(), "plain_port": free_port()}
    owner = {"user": account.pw_name, "group": (folder / "mail").group(), "uid": account.pw_uid, "gid": account.pw_gid}
    text = CONFIGURATION.format(folder=folder, password=PASSWORD, **owner, **ports)
    (folder / "dovecot.conf").write_text(text, encoding="utf-8")
    server = subprocess.Popen([program, "-F", "-c", folder / "dovecot.conf"])
    try:
        wait_until(lambda: _listens(ports["port"]) or server.poll() is not None)
        assert server.poll() is None, "Dovecot did not start"
        yield Dovecot(**ports, authority=folder / "authority.pem")
    finally:
        server.terminate()
        server.wait(20)
        shutil.rmtree(folder, ignore_errors=True)
