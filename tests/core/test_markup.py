from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from radar_site.core.markup import escape, link, to_html

awkward = st.text(alphabet="ab1 #*_`[]()<>!&;\\-+=.|~:/", min_size=1).map(lambda text: " ".join(text.split()))


@given(awkward.filter(bool))
def test_escaped_text_reads_as_itself(text):
    paragraph = html.fromstring(to_html(escape(text)))
    assert (paragraph.tag, len(paragraph), paragraph.text) == ("p", 0, text)


@given(awkward.filter(bool))
def test_a_link_keeps_its_label_and_address(label):
    (anchor,) = html.fromstring(to_html(link(label, "https://a.example/x_(y) z")))
    assert (anchor.text, anchor.get("href")) == (label, "https://a.example/x_%28y%29%20z")


def test_scripts_images_and_odd_schemes_do_not_survive():
    page = to_html("<script>x</script> ![a](https://t.example/p.gif) [b](javascript:alert(1)) [c](/console/logout/)")
    tree = html.fromstring(page)
    assert not tree.xpath("//script|//img")
    assert tree.xpath("//a/@href") == ["https://t.example/p.gif"]
