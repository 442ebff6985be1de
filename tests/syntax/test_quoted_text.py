"""Text in quotes, where a statement runs over lines or has a mistake."""

from tests.support import error, words


def test_quoted_text_is_not_taken_for_a_comment_or_an_end():
    script = 'scale L: levels=["a", "ward #3"] positives=[1, 3] negatives=[3, 1]; p1(L ==\n"ward #3")'
    assert 'p1(L == "ward #3") = 0.75' in words(script)
    assert not error("let a = ) 'x;y' + 2 ×\n3").others
