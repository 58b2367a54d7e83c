import pytest
from hypothesis import given
from hypothesis import strategies as st

from stories.triage import fairness, words


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("mac", "A new Mac, at last"),
        ("C++", "Modules in C++."),
        (".NET", "What is new in .NET 10"),
        ("Go", "Written in Go"),
        ("uv", "astral-sh/uv"),
        ("text to speech", "A Text-to-Speech model"),
        ("大模型", "开源大模型发布"),
        ("Claude", "使用Claude写作"),
    ],
)
def test_a_phrase_is_found_as_people_write_it(phrase, text):
    assert words.first_found([phrase], text) == phrase


@pytest.mark.parametrize(
    ("phrase", "text"),
    [("mac", "machine"), ("C", "C++ and C#"), (".NET", "example.net"), ("Go", "ready to go"), ("uv", "uvicorn")],
)
def test_a_phrase_is_not_found_inside_another_word(phrase, text):
    assert not words.first_found([phrase], text)


def test_a_list_may_have_commas_quotes_bullets_and_blank_lines():
    assert words.phrases('crypto, NFT\r\n\r\n- "web 3"\ncrypto\n') == ["crypto", "NFT", "web 3"]


@given(st.text(st.characters(codec="ascii", min_codepoint=32)))
def test_every_listed_phrase_finds_itself(text):
    assert all(words.pattern(phrase).search(f"about {phrase} today") for phrase in words.phrases(text))


@given(st.lists(st.tuples(st.floats(0.01, 2), st.frozensets(st.integers(1, 4)))), st.integers(1, 9))
def test_places_are_filled_and_the_best_item_always_has_one(entries, places):
    contenders = [fairness.Contender(n, *entry) for n, entry in enumerate(entries)]
    won = fairness.winners(contenders, places)
    assert len(won) == min(places, len(entries))
    assert max((contenders[n].merit for n in won), default=0) == max((merit for merit, _ in entries), default=0)
