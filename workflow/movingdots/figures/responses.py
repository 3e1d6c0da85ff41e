"""One person's estimates, for a notebook."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from movingdots.data.sitting import Sitting
from movingdots.figures.canvas import circle_axis, colour, finish, guide, legend, panels, theme
from movingdots.figures.wording import directions
from movingdots.fitting.result import Fit
from movingdots.likelihood.predict import mean_densities
from movingdots.models.definition import Model


def responses_and_fit(sitting: Sitting, fits: Sequence[tuple[Model, Fit]]) -> Figure:
    fitted, half = sitting.fitted(), sitting.design.period / 2
    stimuli = np.unique(sitting.direction[fitted])
    groups = np.where(fitted, stimuli.searchsorted(sitting.direction), -1)
    curves = {m.name: mean_densities(m, fit.parameters, sitting, groups) for m, fit in fits}
    with theme():
        figure, axes = panels(math.ceil(len(stimuli) / 3), 3, sitting.simulated, 1.7)
        for index, (stimulus, ax) in enumerate(zip(stimuli.tolist(), axes.flat, strict=False)):
            ax.hist(sitting.estimate[groups == index], 45, (-half, half), density=True, color="0.8")
            for place, (name, curve) in enumerate(curves.items()):
                ax.plot(curve.angles, curve.density[index], color=colour(place), label=name)
            guide(ax, x=[stimulus])
            circle_axis(ax, sitting.design.period)
            ax.set(
                title=f"Shown {directions([stimulus])}",
                xlabel="Estimate (°)",
                ylabel="Density (per °)",
            )
        legend(figure)
        return finish(figure)
