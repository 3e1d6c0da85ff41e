"""Draws docs/example.png from the run of resources/laquitaine2018_switching.yaml."""

from pathlib import Path

import common
from movingdots.config import load_settings
from movingdots.figures import canvas
from movingdots.figures.predictions import distribution
from movingdots.pipeline.plan import Plan
from movingdots.pipeline.tables import read_table

folder = common.options(__doc__, results=Path("results")).results / "laquitaine2018_switching"
plan, table = Plan.load(folder / "work/plan.json"), read_table(folder / "tables/distributions.csv")
table = table[table["condition"].str.contains("prior_std = 80")]
with canvas.theme(load_settings({"figures": {"dpi": 130}}), plan):
    figure, axes = canvas.flow(3, plan.simulated, 3, 1.9, letters=False)
    for ax, (condition, rows) in zip(axes, table.groupby("condition"), strict=True):
        distribution(ax, rows, plan.models, plan)
        canvas.circle_axis(ax, plan.period)
        [coherence] = [part for part in str(condition).split("; ") if "coherence" in part]
        ax.set(title=f"{float(coherence.split(' = ')[1]):.0%} coherence", xlabel="Estimate (°)")
    axes[0].set_ylabel("Density (per °)")
    canvas.legend(figure)
    canvas.save(canvas.finish(figure), common.ROOT / "docs/example.png")
