"""A cap on how many lists one target appears in."""

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.trainer.compiled import compiled


def within_cap(table: pd.DataFrame, exposure: ndarray, cap: int, top: int) -> pd.DataFrame:
    """Hand out places best score first, counting them in `exposure`. Those who miss one get their next candidate."""
    best_first = np.argsort(-table["score"].to_numpy(), kind="stable")
    source, target = (table[end].to_numpy(np.int32, copy=True) for end in ("source", "target"))
    return table[_grant(best_first, source, target, exposure, cap, top)]


@compiled
def _grant(order: ndarray, source: ndarray, target: ndarray, exposure: ndarray, cap: int, top: int) -> ndarray:
    granted, length = np.zeros(len(order), np.bool_), np.zeros(len(exposure), np.int32)
    for row in order:
        if exposure[target[row]] < cap and length[source[row]] < top:
            granted[row] = True
            exposure[target[row]] += 1
            length[source[row]] += 1
    return granted
