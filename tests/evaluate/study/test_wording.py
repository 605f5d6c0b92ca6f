import pytest

from polyseme.evaluate.study.wording import shown, split_pos


@pytest.mark.parametrize(
    ("text", "pos", "expected"),
    [
        ("to make a high - pitched sound .", None, "(verb) make a high-pitched sound"),
        ("Make a high-pitched sound", "verb", "(verb) make a high-pitched sound"),
        ("a man 's hat , or cap", None, "(noun) a man's hat, or cap"),
        ("( of a sound ) very loud", None, "(adjective) (of a sound) very loud"),
        ("( of a bird ) to sing", None, "(verb) (of a bird) sing"),
        ("to a great degree", None, "(adverb) to a great degree"),
        ("in a calm manner", None, "(adverb) in a calm manner"),
        ("chew the cud", None, "(verb) chew the cud"),
        ("making bread", "noun", "(noun) making bread"),
    ],
)
def test_every_style_is_shown_alike(text, pos, expected):
    assert shown(text, pos) == expected


def test_only_a_part_of_speech_is_split_off():
    assert split_pos("(verb) (of birds) sing") == ("verb", "(of birds) sing")
    assert split_pos("(of birds) sing") == (None, "(of birds) sing")
