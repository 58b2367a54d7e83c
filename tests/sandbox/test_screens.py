"""`radar try`, and trials in the admin."""

import json

from django.urls import reverse

from sandbox.models import SandboxRun
from tests.factories import make_trial


def test_try_prints_json(bubblewrap, registry, command):
    result = json.loads(command("try", registry.pypi("kiln", commands=["kiln"]), "--json").stdout)
    assert result.keys() >= {"verdict", "kind", "version", "install_cmd", "tools", "seconds", "output"}
    assert (result["verdict"], result["kind"], result["version"]) == ("worked", "cli", "1.0")


def test_try_shows_a_failure_without_letting_it_steer_the_terminal(bubblewrap, registry, command):
    printed = command("try", registry.pypi("kiln", r"raise ValueError('\x1b]0;owned\x07cold')")).stdout
    assert printed.startswith("Failed: pypi:kiln@1.0. It installs, but importing it fails: ValueError:")
    assert not set(printed) & set("\x1b\x07")


def test_the_admin_shows_output_as_text_and_takes_no_edits(admin_client):
    run = make_trial(output="<script>alert(1)</script>")
    assert run.name in admin_client.get(reverse("admin:sandbox_sandboxrun_changelist"), {"q": "kiln"}).text
    page = reverse("admin:sandbox_sandboxrun_change", args=[run.pk])
    assert "<pre>&lt;script&gt;" in admin_client.get(page).text
    assert admin_client.post(page, {"verdict": "failed"}).status_code == 403


def test_the_admin_tries_again_only_what_was_not_tested(bubblewrap, registry, admin_client, jobs):
    registry.pypi("kiln")
    runs = [make_trial(name="kiln", version="1.0", verdict="not_tested"), make_trial(verdict="failed")]
    chosen = {"action": "try_again", "_selected_action": [run.pk for run in runs]}
    admin_client.post(reverse("admin:sandbox_sandboxrun_changelist"), chosen)
    assert len(jobs) == 1
    jobs.run()
    assert [SandboxRun.objects.get(pk=run.pk).verdict for run in runs] == ["worked", "failed"]
