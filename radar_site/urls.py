from django.apps import apps
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

from radar_site.console.health import healthz

admin.autodiscover()
# A schedule or a task names any Python function, so whoever could edit one could run anything.
for model in apps.get_app_config("django_q").get_models():
    if admin.site.is_registered(model):
        admin.site.unregister(model)

handler404 = "digests.views.public.not_found"
urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("console/", include("radar_site.console.urls")),
    # One login form, so that one throttle guards both.
    path("admin/login/", login_not_required(RedirectView.as_view(pattern_name="console:login", query_string=True))),
    path("admin/", admin.site.urls),
    path("", include("digests.urls")),
]
