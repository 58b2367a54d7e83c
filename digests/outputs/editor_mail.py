"""The brief and notices, mailed to the editor."""

from digests import mail
from digests.mail import letters, transport
from digests.models import Dispatch, Publication
from digests.outputs.outcomes import Later, Uncertain
from radar_site.core.errors import RadarError


def send(dispatch: Dispatch, publication: Publication) -> str:
    if obstacle := mail.setup_obstacle(publication):
        raise RadarError(obstacle)
    letter = letters.to_editor(dispatch.subject, dispatch.text, publication)
    try:
        transport.send_one(letter.to(publication.editor_address))
    except (transport.Outage, transport.Deferred) as error:
        raise Later(str(error)) from error
    except transport.Uncertain as error:
        raise Uncertain(str(error)) from error
    return f"Mailed to {publication.editor_address}."
