import pytest

from stories.models import Voice
from stories.newsroom import critic


@pytest.mark.parametrize(
    "text",
    [
        "Get it with `pip install kiln`.",
        "Run npx -y kiln to start.",
        "It comes from npm i -g @acme/kiln.",
        "Use wget -q kiln.example/setup first.",
        "Go to www.kiln.example for more.",
        "It works seamlessly.",
    ],
)
def test_commands_addresses_and_banned_words_are_refused(text):
    assert len(list(critic.wording_faults(text, Voice()))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "`uv add --script` now keeps comments, and pip install is faster.",
        "It starts with npx and needs Node.js 22.",
        "The curl --json flag returns Vec<T>.",
        "Its author is Ann Delvey.",
    ],
)
def test_news_about_a_command_is_not_a_command(text):
    assert list(critic.wording_faults(text, Voice())) == []
