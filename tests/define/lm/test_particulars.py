import pytest

from polyseme.define.lm.particulars import invented, without_particulars

BORNE_OUT = {"Mexico", "Mexican"}.__contains__


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("small burrowing mammal of the family Geomyidae", "small burrowing mammal"),
        ("tall trees of the genus Iva having cones", "tall trees having cones"),
        ("large freshwater fish of eastern North America", "large freshwater fish"),
        ("a red flowering shrub native to Peru and Chile", "a red flowering shrub"),
        ("a red flowering shrub native to Mexico", None),
        ("a county in Scotland", None),
        ("a member of the family", None),
    ],
)
def test_particulars_go_unless_they_are_borne_out_or_the_point(text, expected):
    assert without_particulars(text, BORNE_OUT) == (expected or text)


def test_a_name_is_invented_unless_it_is_borne_out():
    texts = "a Yiddish word", "a spicy Mexican sauce", "Hot sauce"
    assert [invented(text, BORNE_OUT) for text in texts] == [True, False, False]
