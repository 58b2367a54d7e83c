from django.urls import path

from digests.views import public, subscription

app_name = "digests"
urlpatterns = [
    path("", public.archive, name="home"),
    path("page/<int:number>/", public.archive, name="archive"),
    path("latest", public.latest, name="latest"),
    path("latest/", public.latest),
    path("feed.xml", public.atom, name="feed"),
    path("search", public.search, name="search"),
    path("robots.txt", public.robots),
    path("digests/<slug:slug>/", public.digest, name="digest"),
    path("digests/<slug:slug>/<slug:story>/", public.story, name="story"),
    path("preview/", public.preview, name="preview"),
    path("subscribe", subscription.subscribe, name="subscribe"),
    path("confirm/<slug:token>", subscription.confirm, name="confirm"),
    path("unsubscribe/<slug:token>", subscription.unsubscribe, name="unsubscribe"),
]
