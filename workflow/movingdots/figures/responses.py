"""One sitting's responses, for a notebook."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from movingdots.analysis.responses import compare
from movingdots.data.sitting import Sitting
from movingdots.figures import canvas
from movingdots.fitting.result import Fit
from movingdots.models.definition import Model


def responses_and_fit(sitting: Sitting, fits: Sequence[tuple[Model, Fit]]) -> Figure:
    panels, half = compare(sitting, fits).panels, sitting.design.period / 2
    with canvas.theme(dict(sitting.model_settings)):
        figure, axes = canvas.flow(len(panels), sitting.simulated, 3, 1.7, letters=False)
        for panel, ax in zip(panels, axes, strict=True):
            heights = panel.observed.density
            edges = np.linspace(-half, half, len(heights) + 1)
            ax.stairs(heights, edges, fill=True, color=canvas.PALE, linewidth=0)
            for place, (name, density) in enumerate(panel.predicted.items()):
                angles = np.linspace(-half, half, len(density))
                ax.plot(angles, density, color=canvas.colour(place), label=canvas.shown(name))
            canvas.guide(ax, x=[0] if panel.of_errors else panel.directions)
            canvas.circle_axis(ax, sitting.design.period)
            title, label = canvas.labels().of_panel(panel)
            ax.set(title=canvas.literal(title), xlabel=label, ylabel="Density (per °)")
        canvas.legend(figure)
        return canvas.finish(figure)
