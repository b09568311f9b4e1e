"""Bounds on the result of integer arithmetic, from bounds on its operands."""

Interval = tuple[int, int]

_HUGE_EXPONENT = 130  # any base but -1, 0 and 1 has overflowed long before


def result_bounds(operator: str, left: Interval, right: Interval) -> Interval:
    """Bounds that hold wherever the operation is defined, short of an overflow."""
    (a, b), (c, d) = left, right
    match operator:
        case "+":
            return a + c, b + d
        case "-":
            return a - d, b - c
        case "*":
            corners = [a * c, a * d, b * c, b * d]
        case "//":
            corners = [n // k for n in left for k in (c, d, -1, 1) if k and c <= k <= d] or [0]
        case "%":
            return min(c + 1, 0), max(d - 1, 0)
        case "**":
            largest = max(-a, b, 1) ** min(max(d, 0), _HUGE_EXPONENT)
            return (0 if a >= 0 else -largest), largest
        case "min":
            return min(a, c), min(b, d)
        case _:
            return max(a, c), max(b, d)
    return min(corners), max(corners)


def magnitude_bounds(low: int, high: int) -> Interval:
    return max(low, -high, 0), max(-low, high)
