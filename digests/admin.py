"""Digests, subscribers and deliveries in the admin. State changes only through actions, as it does elsewhere."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.response import TemplateResponse

from digests import composing, delivery, dispatching, editions, mail, publishing
from digests.models import Delivery, Digest, Dispatch, Entry, Publication, Subscriber
from digests.subscribers import exporting, membership
from radar_site.core.admin_parts import QuickListAdmin, act_on_each


class Record(QuickListAdmin):
    """Rows that Radar makes and keeps."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Actions are allowed, and a row's own page only shows it."""
        return obj is None and super().has_change_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def confirm(self, request: HttpRequest, title: str, **context: Any) -> HttpResponse:
        chosen = {name: request.POST.getlist(name) for name in ("action", "select_across", "_selected_action")}
        context |= {**self.admin_site.each_context(request), "title": title, "opts": self.opts, "chosen": chosen}
        return TemplateResponse(request, "digests/admin_confirm.html", context)


class EntryInline(admin.TabularInline):
    model = Entry
    fields = readonly_fields = ("title", "section", "verdict", "story", "removed")
    can_delete = False
    extra = max_num = 0


@admin.register(Digest)
class DigestAdmin(Record):
    list_display = ["__str__", "status", "date", "headline", "stories", "mail_status"]
    list_filter = ["status", "mail_status"]
    search_fields = ["headline", "slug"]
    date_hierarchy = "date"
    exclude = ["opening_stories"]
    inlines = [EntryInline]
    actions = ["publish", "send_test", "withdraw", "pause_mail", "resume_mail"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Digest]:
        counts = Entry.objects.filter(digest=OuterRef("pk")).order_by().values("digest").annotate(count=Count("pk"))
        return Digest.objects.defer("brief").annotate(entry_count=Subquery(counts.values("count")))

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        found, _ = super().get_search_results(request, queryset, search_term)
        if search_term:
            found |= queryset.filter(pk__in=Entry.objects.search(search_term).values("digest"))
        return found, False

    def view_on_site(self, digest: Digest) -> str:
        return digest.get_absolute_url()

    @admin.display(ordering="entry_count")
    def stories(self, digest: Any) -> int:
        return int(digest.entry_count or 0)

    @admin.action(description="Preview and publish the draft", permissions=["change"])
    def publish(self, request: HttpRequest, digests: QuerySet[Digest]) -> HttpResponse | None:
        drafts = Digest.objects.filter(pk__in=digests.values("pk"), status=Digest.Status.DRAFT)
        if not (draft := drafts.first()):
            messages.error(request, "Only the draft can be published.")
        elif seen := request.POST.get("seen"):
            actor = request.user.get_username()
            act_on_each(request, [draft], lambda draft: publishing.publish(draft, actor, seen=seen), "Published")
        else:
            composing.refresh(draft)
            edition = editions.public(draft)
            return self.confirm(request, f"Publish “{edition.headline}”?", edition=edition, warning=mail.audience())
        return None

    @admin.action(description="Mail me a test copy", permissions=["change"])
    def send_test(self, request: HttpRequest, digests: QuerySet[Digest]) -> None:
        if draft := digests.filter(status=Digest.Status.DRAFT).first():
            composing.refresh(draft)
        act_on_each(request, digests, mail.send_test, "Test copies sent")

    @admin.action(description="Withdraw", permissions=["change"])
    def withdraw(self, request: HttpRequest, digests: QuerySet[Digest]) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            return self.confirm(request, "Withdraw these digests?", rows=digests, warning="This can't be undone.")
        act_on_each(request, digests, lambda one: publishing.withdraw(one, request.user.get_username()), "Withdrawn")
        return None

    @admin.action(description="Pause the mail", permissions=["change"])
    def pause_mail(self, request: HttpRequest, digests: QuerySet[Digest]) -> None:
        act_on_each(request, digests, delivery.pause, "Paused")

    @admin.action(description="Resume or start the mail", permissions=["change"])
    def resume_mail(self, request: HttpRequest, digests: QuerySet[Digest]) -> None:
        act_on_each(request, digests, delivery.carry_on, "Being mailed")


@admin.register(Subscriber)
class SubscriberAdmin(Record):
    list_display = ["email", "status", "imported", "created_at"]
    list_filter = ["status", "imported"]
    search_fields = ["email"]
    actions = ["unsubscribe", "erase", "export"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Subscriber]:
        return Subscriber.objects.listed()

    @admin.action(description="Unsubscribe", permissions=["change"])
    def unsubscribe(self, request: HttpRequest, subscribers: QuerySet[Subscriber]) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            warning = "Only they can subscribe again."
            return self.confirm(request, f"Unsubscribe {subscribers.count():,} of your readers?", warning=warning)
        act_on_each(request, subscribers, membership.unsubscribe, "Unsubscribed")
        return None

    @admin.action(description="Erase", permissions=["change"])
    def erase(self, request: HttpRequest, subscribers: QuerySet[Subscriber]) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            warning = "This can't be undone, and no import brings them back."
            return self.confirm(request, f"Erase {subscribers.count():,} of your readers?", warning=warning)
        act_on_each(request, subscribers, lambda subscriber: membership.erase(subscriber.email), "Erased")
        return None

    @admin.action(description="Export as CSV")
    def export(self, request: HttpRequest, subscribers: QuerySet[Subscriber]) -> StreamingHttpResponse:
        return exporting.download(subscribers)


@admin.register(Delivery)
class DeliveryAdmin(Record):
    list_display = ["subscriber", "digest", "status", "attempted_at", "error"]
    list_filter = ["status"]
    list_select_related = ["subscriber", "digest"]
    search_fields = ["subscriber__email", "=digest__slug"]


@admin.register(Dispatch)
class DispatchAdmin(Record):
    list_display = ["subject", "output", "kind", "status", "result", "created_at"]
    list_filter = ["status", "output", "kind"]
    search_fields = ["subject"]
    exclude = ["key", "data"]
    actions = ["retry"]

    @admin.action(description="Send again", permissions=["change"])
    def retry(self, request: HttpRequest, dispatches: QuerySet[Dispatch]) -> None:
        act_on_each(request, dispatches, dispatching.retry, "Queued")


@admin.register(Publication)
class PublicationAdmin(admin.ModelAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Publication]:
        return Publication.objects.filter(pk=Publication.load().pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
