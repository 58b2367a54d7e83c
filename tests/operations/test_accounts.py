from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.utils import timezone

from radar_site.console.accounts import invitation, throttle

pytestmark = pytest.mark.django_db

PASSWORD = "plum-tractor-seven"
ACCOUNT = {"username": "editor", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def signs_in(client):
    User.objects.create_superuser("editor", password=PASSWORD)

    def attempt(password, **request):
        return (
            client.post("/console/login/", {"username": "editor", "password": password}, **request).status_code == 302
        )

    return attempt


def test_the_link_creates_the_editor_once(client):
    link = invitation.link()
    assert client.post(link, ACCOUNT).url == "/console/"
    assert client.get("/admin/").status_code == 200
    assert client.post(link, {**ACCOUNT, "username": "second"}).status_code == 404
    assert User.objects.count() == 1


def test_a_guessed_link_creates_nothing(client):
    assert client.post("/console/setup/0123456789abcdef0123456789abcdef/", ACCOUNT).status_code == 404
    assert not User.objects.exists()


def test_a_weak_password_is_refused(client):
    page = client.post(invitation.link(), {**ACCOUNT, "password1": "password", "password2": "password"})
    assert "too common" in page.text


def test_guessing_is_stopped_for_a_while(signs_in):
    for _ in range(throttle.TRIES_PER_ADDRESS):
        assert not signs_in("guess")
    assert not signs_in(PASSWORD)
    with time_machine.travel(timezone.now() + throttle.WINDOW + timedelta(seconds=1)):
        assert signs_in(PASSWORD)


def test_one_stranger_cannot_lock_the_editor_out(signs_in):
    for _ in range(throttle.TRIES_PER_ACCOUNT + 5):
        signs_in("guess", REMOTE_ADDR="127.0.0.9")
    assert signs_in(PASSWORD)


def test_guesses_from_many_addresses_are_counted_together(signs_in):
    for n in range(throttle.TRIES_PER_ACCOUNT):
        signs_in("guess", REMOTE_ADDR=f"127.0.1.{n}")
    assert not signs_in(PASSWORD)


def test_a_forged_forwarding_header_buys_no_more_tries(signs_in, settings):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    for n in range(throttle.TRIES_PER_ADDRESS):
        signs_in("guess", headers={"X-Forwarded-For": f"127.0.1.{n}, 127.0.0.9"})
    assert not signs_in(PASSWORD, headers={"X-Forwarded-For": "127.0.0.9"})
    assert signs_in(PASSWORD, headers={"X-Forwarded-For": "127.0.0.10"})


def test_the_admin_has_no_login_of_its_own(client, signs_in):
    reply = client.post("/admin/login/?next=/admin/", {"username": "editor", "password": PASSWORD})
    assert reply.url == "/console/login/?next=/admin/"
    assert "_auth_user_id" not in client.session
