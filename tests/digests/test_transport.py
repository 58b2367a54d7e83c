import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from digests.mail import transport
from radar_site.core.errors import RadarError
from tests.digests.smtp import Mailbox


def test_the_login_goes_over_starttls_to_a_server_whose_certificate_is_trusted(settings, monkeypatch):
    authority, context, logins = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    authority.issue_cert("127.0.0.1").configure_cert(context)

    def log_in(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    with Mailbox(tls_context=context, authenticator=log_in) as mailbox, authority.cert_pem.tempfile() as trusted:
        settings.RADAR_SMTP_URL = mailbox.url.replace("//", "//ada%40x:p%2Fw@") + "?tls=on"
        with pytest.raises(RadarError, match="CERTIFICATE_VERIFY_FAILED"):
            transport.probe()
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        transport.probe()
    assert logins == [(b"ada@x", b"p/w")]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://mail.example", (587, True, False)),
        ("smtp://mail.example:465", (465, False, True)),
        ("smtps://mail.example", (465, False, True)),
        ("smtp://mail.example:25?tls=off", (25, False, False)),
    ],
)
def test_mail_to_another_machine_is_encrypted_unless_the_url_says_not(settings, url, expected):
    settings.RADAR_SMTP_URL = url
    backend = transport.backend()
    assert (backend.port, backend.use_tls, backend.use_ssl) == expected


@pytest.mark.parametrize("url", ["mail.example", "smtp://ada:hunter/2@mail.example", "smtp://ada:12#3@mail.example"])
def test_a_malformed_smtp_url_is_explained_without_its_password(settings, url):
    settings.RADAR_SMTP_URL = url
    with pytest.raises(RadarError, match="percent-encoded"):
        transport.backend()


def test_a_server_without_starttls_is_sent_nothing(smtp, settings):
    settings.RADAR_SMTP_URL += "?tls=on"
    with pytest.raises(RadarError, match=r"does not offer.*STARTTLS"):
        transport.probe()
