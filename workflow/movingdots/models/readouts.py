"""How a posterior becomes one percept."""

from dataclasses import dataclass
from enum import Enum

from movingdots.errors import InputError


@dataclass(frozen=True)
class CosineLoss:
    """The t that minimises the posterior mean of (1 − cos(t − θ)) to this power."""

    power: int


class Draw(Enum):
    ANGLE = "one angle, drawn from the posterior"
    MODE = "one of the prior's modes, drawn with its posterior probability"


def cosine_loss(power: int) -> CosineLoss:
    """A greater power punishes large errors more."""
    if power not in range(1, 9):
        raise InputError(f"A cosine loss takes a whole power from 1 to 8, not {power!r}.")
    return CosineLoss(int(power))


posterior_mean, sample = CosineLoss(1), Draw.ANGLE

Readout = CosineLoss | Draw
