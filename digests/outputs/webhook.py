"""The brief and notices, posted as JSON."""

from django.conf import settings

from digests.models import Dispatch, Publication
from digests.outputs.outcomes import request, require_ok


def send(dispatch: Dispatch, publication: Publication) -> str:
    document = {
        "id": dispatch.key,
        "kind": dispatch.kind,
        "created_at": dispatch.created_at.isoformat(timespec="seconds"),
        "subject": dispatch.subject,
        "markdown": dispatch.text,
        **dispatch.data,
    }
    headers = {"Idempotency-Key": dispatch.key}
    reply = request("The webhook", settings.RADAR_WEBHOOK_URL, method="POST", json=document, headers=headers)
    return f"The webhook answered {require_ok('The webhook', reply).status}."
