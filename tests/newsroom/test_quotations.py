import pytest

from stories.newsroom import verifier
from stories.newsroom.evidence import Evidence
from tests.claude import answers

SOURCE = Evidence(
    "s1",
    "https://kiln.example/",
    "Kiln 2",
    "It’s   “fast” — and\nunsupported on up to 10.5 disks . MIT licence. A 3× gain for co\u00adde ( see `kiln.toml` ) "
    "at −5 °C, on v1.2.3, for 1,000 users\u200b. 它在本地运行。它很快。",
)


@pytest.mark.parametrize(
    "quote",
    [
        'it\'s "fast" - and unsupported',
        "It's „fast“—and unsupported",
        "up to 10.5 disks. MIT licence,",
        "A 3x gain for code (see kiln.toml) at -5°C",
        "for 1,000 users.",
        "在本地运行。 它很快",
        "unsupported on up ... for 1,000 users",
        "… unsupported on up […] for 1,000 users",
    ],
)
def test_a_quotation_may_differ_in_typography_and_show_a_gap(quote):
    assert SOURCE.holds_in_parts(quote)


@pytest.mark.parametrize(
    "quote",
    [
        "supported on up to 10.5 disks",
        "unsupported on up to 10",
        "5 disks. MIT licence",
        "at 5 °C",
        "on v1.2",
        "000 users",
        "unsupported on up to 1,000 users",
        "unsupported on up to … 1,000",
        "...",
        "",
    ],
)
def test_other_words_or_numbers_are_no_quotation(quote):
    assert not SOURCE.holds_in_parts(quote)


def test_a_short_quotation_counts_beside_a_longer_one_whatever_the_verdicts_capitals(claude, step):
    quotations = [{"source": "s1", "words": words} for words in ("for 1,000 users", "MIT licence")]
    claude.script("Findings", lambda material: answers.findings(material, verdict="Supported", quotations=quotations))
    [ruling] = verifier.rule(step, ["It is MIT licensed, and serves 1,000 users."], [SOURCE])
    assert (ruling.claim.supported, ruling.claim.quote) == (True, "for 1,000 users … MIT licence")
