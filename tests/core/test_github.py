import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core.github import place_of, repository_of


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/Acme/Quill/issues/3",
        " https://www.GitHub.com/Acme/Quill#readme ",
        "github.com/Acme/Quill/",
        "https://m.github.com/Acme/Quill (a mirror)",
        "git+https://token@github.com/Acme/Quill.git@v1.2",
        "git+ssh://git@github.com/Acme/Quill.git",
        "ssh://git@github.com:22/Acme/Quill.git",
        "git@github.com:Acme/Quill.git",
        "github:Acme/Quill#main",
    ],
)
def test_every_spelling_gives_the_repository(address):
    assert place_of(address) == ("Acme/Quill", "")


@pytest.mark.parametrize(
    "address",
    [
        "https://github.com/Topics/mcp",
        "https://github.com/sponsors/acme",
        "https://github.com/acme",
        "https://github.com/acme/a%20b;c",
        "https://github.com/acme/../other/quill",
        "https://github.com.example/acme/quill",
        "https://other.example?@github.com/acme/quill",
    ],
)
def test_other_addresses_give_none(address):
    assert repository_of(address) == ""


def test_a_link_to_a_folder_gives_the_folder():
    assert place_of("https://github.com/acme/quill/tree/main/src/server/#readme") == ("acme/quill", "src/server")


@given(st.text())
def test_a_repository_is_always_two_plain_names(rest):
    if repo := repository_of(f"github:acme/{rest}"):
        assert repo.isascii()
        assert repo.count("/") == 1
