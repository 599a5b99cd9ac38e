import pytest

from agentkit.models.local import advice

READERS = [advice.may_pass, advice.sets_an_order, advice.offers_choices, advice.shows_a_form]


@pytest.mark.parametrize(
    ("error", "reader"),
    [
        ("The service is busy.", advice.may_pass),
        ("Unlock it first.", advice.sets_an_order),
        ("Rooms are 1-40.", advice.offers_choices),
        ("We take up to 6.", advice.offers_choices),
        ("allowed: day|week", advice.offers_choices),
        ("Pick red, green or blue.", advice.offers_choices),
        ("A date looks like 2030-01-31.", advice.shows_a_form),  # whose dashes make no range
        ("It has been sold.", None),
    ],
)
def test_each_error_is_read_one_way_only(error, reader):
    assert [each for each in READERS if each(error)] == ([reader] if reader else [])


def test_a_name_is_mentioned_only_as_a_whole_word():
    assert advice.mentioned(["lend", "lend_film", "end"], "Use lend_film.") == ["lend_film"]
