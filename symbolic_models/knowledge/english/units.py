"""Units at the end of a name, so that `body_mass_g > 4000` reads "body mass is above 4000 g"."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from symbolic_models.knowledge.english.words import is_plain

# A unit counts after a word for what it measures: `price_kg` is no weight, and `birth_mm` no length.
_QUANTITIES = {
    "length width height depth diameter radius distance thickness circumference girth perimeter span wingspan altitude "
    "elevation wavelength stature waist rain rainfall precipitation snowfall": "nm µm mm cm m km ft inches miles",
    "mass weight birthweight bodyweight biomass dose payload fat protein sugar": "µg mg g kg lb lbs oz tonnes",
    "age time duration period delay latency runtime lifetime lifespan tenure interval stay experience": (
        "ns µs ms s seconds minutes hours days weeks months years"
    ),
    "temperature temp": "°C °F K",
    "area": "mm² cm² m² km² ha acres",
    "volume capacity dose displacement": "mL L cc cm³ m³",
    "speed velocity wind": "m/s km/h mph knots rpm",
    "pressure bp systolic diastolic": "Pa hPa kPa MPa mmHg psi",
    "frequency freq rate pulse tempo": "Hz kHz MHz GHz bpm",
    "energy consumption power output capacity": "kJ kcal Wh kWh MWh W kW MW hp",
    "concentration glucose cholesterol co2": "ppm ppb mg/dL mg/L mmol/L",
    "price cost income salary revenue amount fare fee budget profit sales balance": "USD EUR GBP CHF JPY",
}
_SHORTHANDS = {
    "inches": "in inch",
    "m": "meters metres",
    "g": "grams",
    "ft": "feet",
    "seconds": "sec secs",
    "minutes": "mins",
    "hours": "h hr hrs",
    "years": "yr yrs",
    "°C": "c celsius degc",
    "°F": "f fahrenheit degf",
    "km/h": "kmh kph",
}
_PLAIN_LETTERS = str.maketrans("µμ²³/", "uu23 ")
_MEASURES = {
    unit: frozenset(word for words, units in _QUANTITIES.items() if unit in units.split() for word in words.split())
    for unit in " ".join(_QUANTITIES.values()).split()
}
_UNITS = {unit.translate(_PLAIN_LETTERS).lower(): unit for unit in _MEASURES} | {
    spelling: unit for unit, spellings in _SHORTHANDS.items() for spelling in spellings.split()
}
_MILLI_OR_MEGA = ("mw", "mwh", "mpa")
_ENDINGS = (
    re.compile(r"(.+?) ?[(\[]([^()\[\]]+)[)\]]"),
    re.compile(r"(.+?) (?:in )?(\S+)"),
    re.compile(r"(.+?) (?:in )?(\S+ \S+)"),
)
_TAGGED = re.compile(r"(.+) [(\[]?(?:\w|in|out)[)\]]?")
_TRANSFORMED = re.compile(r"\b(?:per|log\d*|ln|sqrt|inv|inverse|z|scaled|norm\w*|std|standardi\w+|rank|var\w*|sq)\b")


class Measure(NamedTuple):
    noun: str
    unit: str

    @property
    def words(self) -> str:
        return f"{self.noun} in {self.unit}"


def measures(numeric: Iterable[str], names: Mapping[str, str]) -> dict[str, Measure]:
    """The numeric features that end in a unit, less any that would then read like another of the `names`."""
    spaced = {name: name.replace("_", " ") for name in names}
    # `height_m` beside `height_f`, or `width_in` beside `width_out`, is one of a series.
    stems = {name: tag[1] for name, words in spaced.items() if (tag := _TAGGED.fullmatch(words))}
    series = Counter(stems.values())
    found = {name: each for name in numeric if series[stems.get(name, "")] < 2 and (each := _measure(spaced[name]))}
    others = {words for name, words in names.items() if name not in found}
    uses = Counter(measure.words for measure in found.values())
    return {name: each for name, each in found.items() if uses[each.words] == 1 and each.words not in others}


def standing_alone(found: Mapping[str, Measure], taken: Collection[str]) -> dict[str, Measure]:
    """Those whose noun needs no unit to say which feature is meant."""
    uses = Counter(measure.noun for measure in found.values())
    return {name: each for name, each in found.items() if uses[each.noun] == 1 and each.noun not in taken}


def _measure(words: str) -> Measure | None:
    for ending in _ENDINGS:
        if (parts := ending.fullmatch(words)) is None:
            continue
        noun, spelling = parts[1], parts[2].translate(_PLAIN_LETTERS).lower()
        unit = _UNITS.get(spelling)
        if unit is None or (spelling in _MILLI_OR_MEGA and parts[2] != unit):
            continue
        is_evident = words[-1] in ")]" and len(spelling) > 1 and spelling != "in"  # but `Sales (m)` is in millions
        fits = is_evident or noun.lower().rpartition(" ")[2] in _MEASURES[unit]
        if fits and is_plain(noun) and not _TRANSFORMED.search(noun.lower()):
            return Measure(noun, unit)
    return None
