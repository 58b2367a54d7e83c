import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.console import world


class Editor:
    """Uses the pages as a browser without JavaScript does: it can only send what a form on the page holds."""

    def __init__(self, client):
        self.client = client

    def _show(self, response, status=200):
        assert response.status_code == status
        self.url = response.wsgi_request.get_full_path()
        self.html = response.text
        self.page = LexborHTMLParser(self.html)
        return self

    def open(self, url):
        return self._show(self.client.get(url, follow=True))

    def press(self, label, within="body", status=200, **typed):
        buttons = self.page.css(f"{within} button")
        button = next(each for each in buttons if " ".join(each.text().split()).startswith(label))
        form = self.page.css_first(f"#{button.attrs['form']}") if "form" in button.attrs else button
        while form.tag != "form":
            form = form.parent
        values = [(field, _value(field, button)) for field in [*form.css("[name]"), button]]
        data = {field.attrs["name"]: value for field, value in values if value is not None}
        sent = {name: value for name, value in (data | typed).items() if value is not None}
        return self._show(self.client.post(form.attrs["action"], sent, follow=True), status)

    def texts(self, selector):
        return [" ".join(node.text().split()) for node in self.page.css(selector)]

    def text(self, selector="main"):
        return " ".join(self.texts(selector))

    @property
    def told(self):
        return self.text("#messages p")


def _value(field, pressed):
    if "name" not in field.attrs or "disabled" in field.attrs or (field.tag == "button" and field is not pressed):
        return None
    if field.tag == "textarea":
        return field.text()
    if field.tag == "select":
        return (field.css_first("[selected]") or field.css_first("option")).attrs["value"]
    if field.attrs.get("type") == "checkbox":
        return field.attrs.get("value") or "on" if "checked" in field.attrs else None
    return field.attrs.get("value") or ""


@pytest.fixture
def newcomer(admin_client, jobs):
    return Editor(admin_client)


@pytest.fixture
def editor(newcomer):
    world.settle_in()
    return newcomer
