"""The limit on a file's tokens."""

import pytest

from parsimony_ts import compare, count

MOST = 2_097_152


@pytest.mark.parametrize(("language", "comment"), [("python", "#"), ("go", "//")])
def test_too_many_tokens_are_refused_until_the_limit_is_raised(language, comment):
    source = f"{comment} {'1,' * (MOST // 2)}\r\n"
    tokens = MOST + len(comment) + 1
    cause = f"is over the limit of {MOST:,} tokens, with {tokens:,}; --max-file-bytes {4 * tokens} would"
    for result, message in [
        (count(source, language=language), f"it {cause}"),
        (compare(source, "", language=language).files[0], f"the version before {cause}"),
        (compare("", source, language=language, max_file_bytes=4 * tokens - 8).files[0], "the version after"),
    ]:
        assert result.status == "too_large"
        assert result.message.startswith(message)
    assert compare("", source, language=language, max_file_bytes=4 * tokens).added == 0


def test_a_lower_limit_on_bytes_leaves_that_on_tokens():
    assert count("a,b,c,d", max_file_bytes=7).units == 5
