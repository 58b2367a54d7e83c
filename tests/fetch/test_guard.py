from ipaddress import IPv6Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core.fetch import Refused, fetch, permitted_address
from radar_site.core.fetch.guard import is_public
from tests.loopback import Site

pytestmark = pytest.mark.django_db


SPECIAL = (
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255 192.0.0.9 "
    "198.18.0.1 :: ::1 fe80::1 fc00::1 fec0::1 ff0e::1 ::10.0.0.1 64:ff9b:1::1 2001::1 2001:db8::1"
)


@pytest.mark.parametrize("address", SPECIAL.split())
def test_special_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


def test_ordinary_addresses_are_public():
    assert is_public(ip_address("93.184.216.34"))
    assert is_public(ip_address("2606:2800:220:1::1"))


@given(st.ip_addresses(v=4))
def test_an_address_wrapped_in_ipv6_is_judged_as_itself(address):
    wrapped = [f"::ffff:{address}", f"64:ff9b::{address}", IPv6Address(0x2002 << 112 | int(address) << 80)]
    assert {is_public(ip_address(form)) for form in wrapped} == {is_public(address)}


def test_by_default_loopback_is_refused_with_the_way_to_allow_it(settings, site):
    settings.RADAR_ALLOWED_NETWORKS = "public"
    with pytest.raises(Refused, match=r"Set RADAR_ALLOWED_NETWORKS=public,127\.0\.0\.1 if you trust it\.$"):
        fetch(site.serve("/feed"))
    assert not site.requests


def test_a_name_is_judged_by_its_address(settings, site, names):
    settings.RADAR_ALLOWED_NETWORKS = "public"
    names["blog.example"] = ["127.0.0.1"]
    with pytest.raises(Refused):
        fetch(site.serve("/feed").replace("127.0.0.1", "blog.example"))
    assert not site.requests


def test_a_listed_name_may_have_any_address(settings, site, names):
    settings.RADAR_ALLOWED_NETWORKS = "public, NAS.example."
    names["nas.example"] = ["127.0.0.1"]
    assert fetch(site.serve("/feed").replace("127.0.0.1", "nas.example")).ok
    assert site.requests[0].headers["Host"].startswith("nas.example:")


def test_without_public_an_unlisted_name_is_not_looked_up(names):
    with pytest.raises(Refused):
        fetch("http://blog.example/")
    assert not names.asked


def test_the_address_that_was_checked_is_the_one_connected_to(settings, site, names):
    settings.RADAR_ALLOWED_NETWORKS = "public,127.0.0.1"
    names["blog.example"] = iter([["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]]).__next__
    assert fetch(site.serve("/feed").replace("127.0.0.1", "blog.example")).ok
    assert names.asked == ("blog.example",)


def test_every_redirect_is_checked(settings, site):
    settings.RADAR_ALLOWED_NETWORKS = "127.0.0.1"
    with Site("127.0.0.2") as inner:
        with pytest.raises(Refused, match=r"127\.0\.0\.2"):
            fetch(site.serve("/feed", status=302, headers={"Location": inner.serve("/private")}))
        assert not inner.requests


def test_a_configured_host_is_allowed_but_not_where_it_redirects(settings, site):
    settings.RADAR_ALLOWED_NETWORKS = "public"
    assert fetch(site.serve("/simple"), configured=True).ok
    with Site() as other, pytest.raises(Refused):
        fetch(site.serve("/away", status=302, headers={"Location": other.url}), configured=True)


def test_a_configured_host_does_not_escape_a_setting_without_public(settings, site):
    settings.RADAR_ALLOWED_NETWORKS = "127.0.0.2"
    with pytest.raises(Refused):
        fetch(site.serve("/simple"), configured=True)


def test_a_proxy_in_the_environment_is_not_used(monkeypatch, site):
    with Site() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        assert fetch(site.serve("/feed")).ok
        assert not proxy.requests


@pytest.mark.parametrize("url", ["file:///nothing", "ftp://127.0.0.1/", "/relative", "http:///path"])
def test_only_web_addresses_are_fetched(url):
    with pytest.raises(Refused, match="http://"):
        fetch(url)


@pytest.mark.parametrize("entry", ["192.168.1.0/33", "http://nas", "10.0.0.256"])
def test_a_mistyped_setting_is_named(settings, entry):
    settings.RADAR_ALLOWED_NETWORKS = f"public,{entry}"
    with pytest.raises(Refused, match=entry):
        permitted_address("127.0.0.1", 80)
