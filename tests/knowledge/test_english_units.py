"""A unit at the end of a name goes after the number, unless that could mislead."""

import pytest

from symbolic_models.knowledge.english.sentence import to_english
from symbolic_models.knowledge.loading import load


@pytest.fixture
def english(tmp_path):
    def sentence(header, text):
        width = header.count(",") + 1
        (tmp_path / "t.csv").write_text("\n".join([header, *(",".join([cell] * width) for cell in ("2", "7", "NA"))]))
        kb = load(tmp_path / "t.csv")
        return to_english(kb, kb.parse(text))

    return sentence


@pytest.mark.parametrize(
    ("header", "sentence"),
    [
        ("body_mass_g", "body mass is above 3 g"),
        ("petal width (cm)", "petal width is above 3 cm"),
        ("Lead [ppm]", "Lead is above 3 ppm"),
        ("age_in_years", "age is above 3 years"),
        ("glucose_mg_dl", "glucose is above 3 mg/dL"),
        ("temp_c", "temp is above 3 °C"),
        ("height_in", "height is above 3 inches"),
        ("length_mm,length_cm", "length in mm is above 3"),
        ("length_mm,length", "length in mm is above 3"),
        ("length_mm,length (mm)", "length mm is above 3"),
        ("height_m,height_f", "height m is above 3"),
        ("width_in,width_out", "width in is above 3"),
        ("vitamin_c", "vitamin c is above 3"),
        ("birth_mm", "birth mm is above 3"),
        ("price_kg", "price kg is above 3"),
        ("dose_mg_kg", "dose mg kg is above 3"),
        ("log_mass_g", "log mass g is above 3"),
        ("logged_in_days", "logged in days is above 3"),
        ("power_mw", "power mw is above 3"),
        ("Sales (m)", "Sales (m) is above 3"),
    ],
)
def test_which_endings_are_units(english, header, sentence):
    assert english(header, f"`{header.partition(',')[0]}` > 3") == sentence


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("not mass_g > 3", "mass is at most 3 g or missing"),
        ("2 <= mass_g <= 7", "mass is between 2 g and 7 g inclusive"),
        ("age_years in {1, 2}", "age is 1 year or 2 years"),
        ("mass_g / age_years > 3", "mass in g divided by age in years is above 3"),
        ("mass_g is missing and age_years is missing", "mass and age are both missing"),
    ],
)
def test_only_a_number_takes_the_unit(english, text, sentence):
    assert english("mass_g,age_years", text) == sentence
