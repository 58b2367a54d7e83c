import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "radar_site.settings")
application = get_wsgi_application()
reverse("healthz")  # Loads every view, so that the first click doesn't wait for that.
gc.freeze()  # Or a full collection walks them all, in the middle of someone's click.
