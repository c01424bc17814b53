from dataclasses import fields

import numba
import pytest

from defilade import DefiladeError, Planner, Profile, Settings, load_profile
from defilade.planner.pricing.weights import PreparedProfile
from defilade.planner.terms.terms import TermSet
from tests.support import two_ways


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[weights]\nexposur = 1", "Did you mean 'exposure'"),
        ("[weight]\nexposure = 1", "Did you mean 'weights'"),
        ("[weights]\ncover = -1", "`cover` must be a number from 0"),
        ("[weights]\ncover = nan", "`cover` must be a number from 0"),
        ("[weights]\ncover = true", "`cover` must be a number or a curve"),
        ("[weights]\ncover = {by = 'helth', points = [[1, 1]]}", "Did you mean 'health'"),
        ("[weights]\ncover = {by = 'health', point = [[1, 1]]}", "Did you mean 'points'"),
        ("[weights]\ncover = {by = 'health', points = [[2, 1], [1, 1]]}", "must rise"),
        ("[weights]\ncover = {by = 'health', points = [[1, -1]]}", "from 0"),
        ("[weights]\ncover = {by = 'health', points = []}", "at least one point"),
        ("[weights]\ncover = 0,5", "not valid TOML"),
        ("format = 2\n[weights]", "format 2"),
        ("", r"needs a \[weights\] table"),
    ],
)
def test_bad_profile_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "p.toml").write_text(text)
    with pytest.raises(DefiladeError, match=cause):
        Planner(two_ways(), tmp_path / "p.toml")


def test_misspelt_name_suggests_the_shipped_profile():
    with pytest.raises(DefiladeError, match="Did you mean 'cautious'"):
        load_profile("cautios")


def test_shortest_minds_travel_time_alone():
    assert load_profile("shortest").weights == {}


def test_whole_numbers_give_a_profile_the_compiled_type_of_any_other():
    """A request's profile is handed to code that no longer checks types."""
    numbers = {f.name: 2 for f in fields(Settings) if f.type in (int, float)}
    profiles = (Profile(), Profile({"cover": 1}, {"ammo": 1}, Settings(**numbers)))
    assert len({numba.typeof(PreparedProfile(p, TermSet(())).tables) for p in profiles}) == 1


def test_settings_are_given_by_keyword_only():
    with pytest.raises(TypeError, match="positional"):
        Settings(1.5)
