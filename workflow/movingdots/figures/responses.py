"""One person's estimates, for a notebook."""

import math
from collections.abc import Mapping
from itertools import cycle

from matplotlib.figure import Figure

from movingdots.circular import Array
from movingdots.data.sitting import Sitting
from movingdots.figures.canvas import BLUE, GREEN, RED, guide, panels, theme
from movingdots.figures.wording import directions
from movingdots.models.predict import Prediction


@theme()
def responses_and_fit(
    responses: Sitting, stimuli: Array, curves: Mapping[str, Prediction]
) -> Figure:
    figure, axes = panels(math.ceil(len(stimuli) / 3), 3, responses.simulated, 1.7)
    for index, (stimulus, ax) in enumerate(zip(stimuli.tolist(), axes.flat, strict=False)):
        estimates = responses.estimate[(responses.direction == stimulus) & responses.fitted()]
        ax.hist(estimates, 45, (-180, 180), density=True, color="#C9C9C9")
        for (name, curve), colour in zip(curves.items(), cycle([BLUE, RED, GREEN])):
            ax.plot(
                curve.estimates,
                curve.per_degree_if_seen[index],
                color=colour,
                label=None if index else name,
            )
        guide(ax, x=[stimulus])
        ax.set(
            title=f"Shown {directions([stimulus])}",
            xlabel="Estimate (°)",
            ylabel="Density (per °)",
            xticks=range(-180, 181, 90),
        )
    for ax in axes.flat[len(stimuli) :]:
        ax.set_axis_off()
    if curves:
        figure.legend(loc="outside lower center", ncols=len(curves))
    return figure
