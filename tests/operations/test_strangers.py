"""What someone with no login can reach, and what an editor can't."""

import re

import pytest
from django.urls import URLResolver, get_resolver

from stories.models import Decision
from tests.factories import make_story

pytestmark = pytest.mark.django_db

# Everything else must send a stranger to the login.
PUBLIC = re.compile(r"/(?!console/|admin/).*|/console/(login/|setup/.*|totals/)")


def every_path(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = re.sub(r"\(\?P<app_label>(\w+).*?\)", r"\1", str(entry.pattern)).strip("^$")
        route = re.sub(r"\(\?P<\w+>.*?\)|<[\w:]+>", "1", route)
        if isinstance(entry, URLResolver):
            yield from every_path(entry.url_patterns, prefix + route)
        else:
            yield prefix + route


@pytest.mark.parametrize("method", ["get", "post"])
def test_only_the_public_pages_answer_a_stranger(client, method):
    make_story("Unapproved zebracorn", pk=1)
    paths = list(every_path())
    assert len(paths) > 100
    for path in paths:
        reply = getattr(client, method)(path, follow=True)
        assert b"zebracorn" not in reply.content, path
        assert "default-src 'none'" in reply["Content-Security-Policy"], path
        if not PUBLIC.fullmatch(path):
            assert reply.request["PATH_INFO"] == "/console/login/", path


def test_a_strangers_filled_in_form_gets_only_the_sign_in_form(client):
    make_story("Unapproved zebracorn", pk=1)
    for path in filter(lambda path: not PUBLIC.fullmatch(path), every_path()):
        page = client.post(path, {"action": "kill", "chosen": "1:1"}, follow=True).text
        assert "<h1>Sign in</h1>" in page, path
        assert "zebracorn" not in page, path
    assert not Decision.objects.exists()


@pytest.mark.parametrize("model", ["schedule", "ormq", "success", "failure"])
def test_an_editor_cannot_reach_the_job_queue(admin_client, model):
    assert admin_client.get(f"/admin/django_q/{model}/").status_code == 404


def test_an_https_address_is_the_only_setting_needed_behind_a_proxy(radar):
    radar.env["RADAR_PUBLIC_URL"] = "https://radar.example.org"
    radar.run("manage", "check", "--deploy", "--fail-level", "WARNING")
    radar.run("manage", "createsuperuser", "--noinput", "--username", "editor", "--email", "editor@example.org")
    proxied = {"Host": "radar.example.org", "X-Forwarded-Proto": "https"}
    with radar.served() as browser:
        page = browser.get("/console/login/", headers=proxied)
        assert "Secure" in page.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in page.headers
        assert browser.get("/latest").headers["Location"] == "https://radar.example.org/latest"
        assert browser.get("/", headers={**proxied, "Host": "other.example"}).status_code == 400
