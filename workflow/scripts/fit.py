"""Fits one model to one person.

Usage: fit.py EFFORT BESSEL_TABLE RESPONSES .../PARTICIPANT/MODEL.json [CONTAINED_FIT]
Under conda it starts some 900 times, so it imports neither pandas nor SciPy.
"""

import sys
from pathlib import Path

from movingdots.data.sitting import Sitting
from movingdots.fitting.fit import fit
from movingdots.fitting.result import Fit
from movingdots.likelihood import bessel
from movingdots.models import MODELS

table, source, output, *contained = map(Path, sys.argv[2:])
bessel.load_table(table)
responses = Sitting.load(source)
start = Fit.load(contained[0]) if contained else None
result = fit(MODELS[output.stem], responses, start, effort=int(sys.argv[1]))
result.save(output, participant=output.parent.name, simulated=responses.simulated)
