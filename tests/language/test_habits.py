"""What users of pandas, SQL, R and spreadsheets type from habit earns a hint, and never a quiet wrong answer."""

import pytest

import symbolic_models as sm
from symbolic_models.base.errors import InputError
from symbolic_models.knowledge.loading import load


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    path = tmp_path_factory.mktemp("habits") / "people.csv"
    path.write_text("age,sex,home town\n30,male,Ely\n41,female,age\n")
    return path


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("\"sex\" = 'male'", "as `sex`"),
        ("\"home town\" IN ('Ely')", "as `home town`"),
        ('"age" is missing', "as `age`"),
        ("[age] > 3", "as `age`"),
        ('df["age"] > 3', "as `age`"),
        ("df.age > 3", "as `age`"),
        ("df[df.age > 3]", "condition alone"),
        ("sex.isna()", "is missing"),
        ('sex.str.contains("m")', "list its values"),
        ("age.diff() > 1", "no methods"),
        ("age == np.nan", "is missing"),
        ("age == NA", "is missing"),
        ("age == max(age)", "largest of a column"),
        ("age === 30", "write `==`"),
        ("AND(age > 3, age < 9)", "between its conditions"),
        ('sex in c("male")', "in braces"),
        ("age NOT BETWEEN 2 AND 5", "age < 2 or age > 5"),
    ],
)
def test_a_habit_earns_a_hint(people, text, hint):
    with pytest.raises(InputError) as caught:
        load(people).parse(text)
    assert hint in caught.value.hint


def test_text_may_still_spell_the_name_of_a_column(people):
    assert sm.select('"age" == `home town`', people).count == 1
    assert sm.select('any(word == "sex" for word in {"age", "sex"})', people).count == 2
