"""How well each sitting is fitted, and what about its fits calls for a second look."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from movingdots.analysis.priors import priors_by_level
from movingdots.analysis.responses import Panel, compare
from movingdots.circular import Array
from movingdots.data.sitting import Sitting
from movingdots.fitting.result import Fit
from movingdots.models.definition import Model
from movingdots.statistics.kuiper import Kuiper

# With thousands of trials every model is rejected, so a bad fit must also be far off.
BAD_P, BAD_MISFIT = 0.01, 0.1
SEPARATOR = "; "
_NO_MISFIT = Kuiper(math.nan, math.nan)


class Curves(NamedTuple):
    """What a person's page draws."""

    panels: list[Panel]
    priors: dict[tuple[str, str] | None, Array]
    """The reference model's, at each column and level that shapes it, or else under None."""


def assess(
    sitting: Sitting, fits: Mapping[str, Fit], models: Mapping[str, Model], reference: str
) -> tuple[dict[str, Any], Curves]:
    """A row of the table of fit quality, and the curves behind it."""
    own, model = fits[reference], models[reference]
    made = {name: fit for name, fit in {reference: own, **fits}.items() if not fit.skipped}
    rivals = [name for name in made if models[name].detects == model.detects]
    best = min(rivals, key=lambda name: round(made[name].bic, 3), default=None)
    responses = compare(sitting, [(models[n], made[n]) for n in made if n in (reference, best)])
    misfit = responses.misfit.get(reference, _NO_MISFIT)

    def flagged(kind: str) -> str:
        return SEPARATOR.join(name for name, flag in own.flags.items() if flag == kind)

    row = {
        "model": reference,
        "n": own.n,
        "loglik_per_trial": own.loglik / max(own.n, 1),
        "misfit": misfit.v,
        "p": misfit.p,
        "fitted_badly": misfit.p < BAD_P and misfit.v > BAD_MISFIT,
        "best_model": best,
        "best_misfit": responses.misfit.get(best or "", _NO_MISFIT).v,
        "collapsed": flagged("collapsed"),
        "uninformed": flagged("not informed by the data"),
        "on_bound": flagged("on a bound"),
        "unconverged": SEPARATOR.join(name for name, fit in made.items() if not fit.converged),
        "unfitted": SEPARATOR.join(name for name in fits if name not in made),
    }
    priors = priors_by_level(model, own, sitting) if model.prior and reference in made else {}
    return row, Curves(responses.panels, priors)
