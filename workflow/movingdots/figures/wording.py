"""How numbers are written for readers."""

import math

_MINUS = "\N{MINUS SIGN}"
_NO_VALUE = "\N{EN DASH}"


def number(value: float | None, decimals: int = 2) -> str:
    if value is None or math.isnan(value):
        return _NO_VALUE
    return f"{value:z.{decimals}f}".replace("-", _MINUS)


def p_value(p: float) -> str:
    """Without the 'p'. Never rounded onto 0.05, where it would hide the verdict."""
    if p < 0.001:
        return "< 0.001"
    return number(p, 4 if 0.0495 <= p < 0.0505 else 3)


def p_phrase(p: float) -> str:
    if math.isnan(p):
        return "no test"
    return f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}"


def directions(degrees: list[float]) -> str:
    """Such as ±32°."""
    paired = [d for d in degrees if d > 0 and -d in degrees]
    single = [f"{d:g}°".replace("-", _MINUS) for d in degrees if abs(d) not in paired]
    return ", ".join([*single, *(f"±{d:g}°" for d in paired)])
