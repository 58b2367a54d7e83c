import pytest

from radar_site.core.errors import RadarError
from radar_site.core.text import decode, one_line

SAMPLE = "name: Café “Zoë” – naïve\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_alike_in_each_encoding_that_people_save(encoding):
    assert decode(SAMPLE.encode(encoding)) == SAMPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("text", ["known_gaps:\n  - €5 x\n", '[[package]]\nname = "冀滥淡括冀"\nversion = "0.28.1"\n'])
def test_unicode_is_never_taken_for_a_windows_code_page(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_binary_file_is_refused():
    with pytest.raises(RadarError, match="not a text file"):
        decode(b"\x89PNG\x81\x8d\x00\xd8\x00")


def test_terminal_controls_are_removed():
    assert one_line("a\x1b[2J\n b\u202e\x00") == "a[2J b"
