"""Prints a formula as LaTeX mathematics, which needs only amsmath and also suits MathJax and KaTeX."""

import re
from collections.abc import Mapping
from typing import ClassVar

from symbolic_models.base.columns import Value
from symbolic_models.formula import nodes as n
from symbolic_models.formula.printing import Level, Notation, Printed, literal_text

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", (rf"\{name}" for name in _GREEK_NAMES.split()), strict=True))
# Escapes for mathematics, since MathJax reads no commands inside \text.
_ESCAPES = (
    {character: "\\" + character for character in "#$%&_{} "}
    | {character: f"{{{command}}}" for character, command in _GREEK.items()}
    | {"\\": r"{\backslash}", "^": r"{\hat{\ }}", "~": r"{\sim}", "<": "{<}", ">": "{>}"}
)


def to_latex(node: n.Node, sets: bool = False) -> str:
    """The formula without `$` round it; with `sets`, in ∩ ∪ ᶜ."""
    return _Latex(sets).write(node)


def _escaped(text: str) -> str:
    def escape(match: re.Match[str]) -> str:
        character = match[0] if match[0].isprintable() else " "
        return _ESCAPES.get(character, rf"\text{{{character}}}")

    return re.sub("[^A-Za-z0-9]", escape, text)


class _Latex(Notation):
    symbols: ClassVar[Mapping[str, str]] = {
        "and": r"\land",
        "or": r"\lor",
        "xor": r"\oplus",
        "not": r"\lnot ",
        "ᶜ": r"^{\mathsf{c}}",
        "implies": r"\rightarrow",
        "iff": r"\leftrightarrow",
        "≡": r"\equiv",
        "⊆": r"\subseteq",
        "≈": r"\approx",
        "==": "=",
        "!=": r"\neq",
        "<=": r"\leq",
        ">=": r"\geq",
        "in": r"\in",
        "not in": r"\notin",
        "is missing": r"\text{ is missing}",
        "is not missing": r"\text{ is not missing}",
        "*": r"\cdot",
        "%": r"\bmod",
        "{": r"\{",
        "}": r"\}",
        "self": r"\mathrm{self}",
        "via=": r"\text{via }",
    }
    set_symbols: ClassVar[Mapping[str, str]] = {"and": r"\cap", "or": r"\cup"}

    def name(self, name: str) -> str:
        match = re.fullmatch(rf"([A-Za-z{''.join(_GREEK)}])([0-9]*)", name)
        if match is None:
            return rf"\mathrm{{{_escaped(name)}}}"
        return _GREEK.get(match[1], match[1]) + (f"_{{{match[2]}}}" if match[2] else "")

    def literal(self, value: Value) -> str:
        if isinstance(value, bool):
            return rf"\mathrm{{{literal_text(value)}}}"
        if isinstance(value, int | float):
            return re.sub(r"e(-?\d+)", r" \\times 10^{\1}", literal_text(value).replace("1e999", r"\infty"))
        return rf"\text{{``}}\mathrm{{{_escaped(str(value))}}}\text{{''}}"

    def piece(self, node: n.Node, below: list[Printed]) -> Printed:
        texts = [part.text for part in below]
        match node:
            case n.Literal(float(value)) if "e" in literal_text(value):
                return Printed(self.literal(value), Level.PRODUCT)
            case n.Listing(()):
                return Printed(r"\emptyset")
            case n.Range():
                return Printed(rf"\{{{texts[0]}, \dots, {texts[1]}\}}")
            case n.Every("universe") | n.Name("universe"):
                return Printed(r"\Omega")
            case n.Arithmetic("/"):
                return Printed(rf"\frac{{{texts[0]}}}{{{texts[1]}}}", Level.POWER)
            case n.Arithmetic("//"):
                return Printed(rf"\left\lfloor \frac{{{texts[0]}}}{{{texts[1]}}} \right\rfloor")
            case n.Arithmetic("**"):
                return Printed(f"{self.at_least(Level.NUMBER, below[0])}^{{{texts[1]}}}", Level.POWER)
            case n.Call("abs", (_,)):
                return Printed(rf"\left|{texts[0]}\right|")
            case n.Call("sqrt", (_,)):
                return Printed(rf"\sqrt{{{texts[0]}}}")
            case n.Call("min" | "max" | "exp" | "log" as function):
                return Printed(rf"\{function}{self.enclose(below)}")
            case n.Quantifier():
                return self._quantifier(node, *below)
        return super().piece(node, below)

    def _quantifier(self, node: n.Quantifier, domain: Printed, condition: Printed, body: Printed) -> Printed:
        bound = rf"{self.name(node.variable)} \in {domain.text}"
        if node.condition != n.TRUE:
            bound += rf",\ {condition.text}"
        if node.kind == "count":
            return Printed(rf"\left|\{{{bound} : {body.text}\}}\right|")
        if node.kind == "sum":
            return Printed(rf"\sum_{{{bound}}} {self.at_least(Level.PRODUCT, body)}", Level.RANGE)
        # It reaches as far right as it can, so it takes parentheses under any connective.
        sign = r"\forall" if node.kind == "all" else r"\exists"
        return Printed(rf"{sign} {bound} \colon {body.text}", Level.STATEMENT)
