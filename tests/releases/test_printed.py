"""The command line says of a release's stores what the release said."""

import pytest

from tests.releases.printed import assert_prints_the_same, differences, shape


def test_a_sentence_may_be_reworded_and_not_dropped():
    assert not list(differences({"text": "Read 3 is burned."}, {"text": "A card is burned."}))
    for now in ({}, {"text": ""}, {"text": 1}):
        assert list(differences({"text": "Read 3 is burned."}, now))


def test_only_an_added_field_is_no_difference():
    then = {"seats": [{"paid": 1}]}
    assert not list(differences(then, {"seats": [{"paid": 1, "new": 2}], "new": 3}))
    for seats in ([{"paid": 2}], [{"paid": True}], [{}], [], [{"paid": 1}, {"paid": 1}], None):
        assert list(differences(then, {"seats": seats}))


def test_a_shape_may_change_its_values_and_not_their_types():
    then = shape({"bytes": 1, "by": {"rate": 0.5}})
    assert not list(differences(then, shape({"bytes": 2, "by": {"rate": 0.7}})))
    for now in ({"bytes": "1", "by": {"rate": 0.5}}, {"bytes": 1, "by": {}}):
        assert list(differences(then, shape(now)))


@pytest.mark.parametrize("name", ["rules", "sqlite", "postgres", "config"])
def test_json_keeps_every_value_that_the_release_printed(release, unpack, name):
    """It verifies the stores and all that was exported, recalls, reports, reconciles and loads the config."""
    assert_prints_the_same(release, name, unpack(name))
