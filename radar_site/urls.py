from django.contrib import admin
from django.urls import include, path

admin.autodiscover()

urlpatterns = [
    path("console/", include("radar_site.console.urls")),
    path("admin/", admin.site.urls),
    path("", include("digests.urls")),
]
