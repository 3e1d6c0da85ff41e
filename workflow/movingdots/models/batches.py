"""Settings come in batches, in which most differ from another in one parameter only."""

import numpy as np

from movingdots.circular import Array


def distinct(*fields: Array) -> tuple[Array, Array]:
    """The combinations that occur in arrays with a last axis of length 1, and where each does.

    The combinations are (field, combination, 1). The index has the arrays' other axes.
    """
    shape = max([field.shape for field in fields])
    table = np.empty((len(fields), *shape))
    for row, field in enumerate(fields):
        table[row] = field
    # At these sizes a dict takes a fraction of the time of np.unique.
    seen: dict[tuple[float, ...], int] = {}
    columns = zip(*table.reshape(len(fields), -1).tolist(), strict=True)
    index = np.array([seen.setdefault(column, len(seen)) for column in columns])
    return np.array(list(seen)).T[..., None], index.reshape(shape[:-1])
