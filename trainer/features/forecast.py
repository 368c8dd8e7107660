"""Forecast each pair's next period from its series of contacts and similarities, by VAR and by NARX."""

import numpy as np
import scipy.sparse as sp
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.snapshot import Relation, pair_codes, pair_ends
from linkcast.trainer import forecasting
from linkcast.trainer.adjacency import row_arrays
from linkcast.trainer.compiled import compiled
from linkcast.trainer.features.family import Context, Family
from linkcast.trainer.graph import Graph
from linkcast.trainer.pairs import Columns, Pairs
from linkcast.trainer.predictors import Network

PERIODS, TRAINING_PAIRS = 10, 12_000
SIMILARITIES = (
    "common",
    "jaccard",
    "adamic_adar",
    "katz",
    "weighted_common",
    "weighted_jaccard",
    "weighted_adamic_adar",
)
VARIABLES = ("link", "weight", "reverse", "created", "preserved", "removed", *SIMILARITIES)
KATZ_BETA = 0.05
MOST_NEIGHBOURS, MOST_STEPS = 1_000, 50  # Read of a target, and on a third step; a hub is in every list.


class Periods:
    """Each kind of tie between people, cut into periods that hold about equally many links. They do not accumulate."""

    def __init__(self, graph: Graph) -> None:
        times = graph.contacts.time[np.isfinite(graph.contacts.time)]
        cuts = np.quantile(times if len(times) else [0], np.arange(1, PERIODS) / PERIODS, method="lower")
        cuts = np.unique(cuts[cuts < times.max(initial=0)])
        cuts = np.r_[np.full(PERIODS - 1 - len(cuts), -np.inf), cuts]  # With few different times, the oldest are empty.
        kinds = {graph.job.type: graph.contacts}
        kinds |= {
            n: graph.snapshot.evidence[n] for n, layer in graph.evidence.items() if layer.timed and not layer.has_things
        }
        self.names = [f"{kind}.{variable}" for kind in kinds for variable in VARIABLES]
        self._matrices = [
            [
                _matrix(rows[np.searchsorted(cuts, rows.time) == period], len(graph.nodes), graph.job)
                for period in range(PERIODS)
            ]
            for rows in kinds.values()
        ]

    def series(self, source: ndarray, target: ndarray) -> ndarray:
        """[pair, period, variable]"""
        kinds = []
        for periods in self._matrices:
            found = np.stack(
                [_variables(*matrix, source.astype(np.int32), target.astype(np.int32)) for matrix in periods], 1
            )
            weight, change = found[..., 0], np.diff(found[..., 0], axis=1, prepend=0)
            own = [weight > 0, weight, found[..., 1], change.clip(0), weight * (change == 0), (-change).clip(0)]
            kinds.append(np.concatenate([np.stack(own, -1), found[..., 2:]], -1))
        series = np.concatenate(kinds, -1)
        series[..., 1:] = np.log1p(series[..., 1:])
        return series


def sample_pairs(graph: Graph, count: int, seed: int) -> tuple[ndarray, ndarray]:
    """Pairs that have been in contact, and as many that are two steps apart."""
    random, ties, contacts = np.random.default_rng(seed), graph.links.ties, graph.contacts
    rows = (
        random.integers(len(contacts), size=count // 2 if len(contacts) else 0) if len(contacts) else np.empty(0, int)
    )
    source, middle = contacts.source[rows], contacts.target[rows]
    far = ties.neighbour[ties.start[middle] + (random.random(len(rows)) * graph.links.degree[middle]).astype(int)]
    return pair_ends(np.unique(np.r_[pair_codes(source, middle), pair_codes(source, far)[source != far]]))


class Forecast(Family):
    local, ranks = False, True

    @staticmethod
    def lacks(job: Job) -> str | None:
        return None if job.time and not job.bipartite else "a time property, and links within one label"

    @staticmethod
    def learn(graph: Graph) -> dict[str, ndarray]:
        source, target = sample_pairs(graph, TRAINING_PAIRS, graph.job.model.seed)
        if not len(source):
            return {}
        series = Periods(graph).series(source, target)
        network = forecasting.fit_narx(series, graph.job.model.seed)
        layers = dict(
            zip(("hidden", "output", "hidden_bias", "output_bias"), network.weights + network.biases, strict=True)
        )
        return {"var": forecasting.fit_var(series), **layers}

    def __init__(self, context: Context) -> None:
        self._periods, self._learned = Periods(context.graph), context.learned

    def columns(self, pairs: Pairs) -> Columns:
        if not (learned := self._learned):
            return dict.fromkeys(("forecast", "forecast_var"), np.zeros(len(pairs)))
        series = self._periods.series(pairs.source, pairs.target)
        weights, biases = [learned["hidden"], learned["output"]], [learned["hidden_bias"], learned["output_bias"]]
        narx = forecasting.forecast_narx(Network(weights=weights, biases=biases, activation="tanh"), series)
        changes = {name: series[:, -1, VARIABLES.index(name)] for name in ("created", "preserved", "removed")}
        return {
            "forecast": np.exp(narx),
            "forecast_var": forecasting.forecast_var(learned["var"], series)[:, 0],
            **changes,
        }


def _matrix(rows: Relation, size: int, job: Job) -> tuple[ndarray, ndarray, ndarray, ndarray]:
    """Compressed rows of everyone's neighbours in one period, with the weight to each and that in both directions."""
    ends = np.r_[rows.source, rows.target], np.r_[rows.target, rows.source]
    # The real part is the weight outward and the imaginary part inward, which keeps the two in one structure.
    both = sp.csr_array((np.r_[rows.weight, 1j * rows.weight], ends), shape=(size, size))
    total = both.data.real + both.data.imag
    outward = total if job.undirected else both.data.real
    return (
        *row_arrays(both),
        outward.astype(np.float32),
        total.astype(np.float32),
    )


@compiled
def _variables(
    start: ndarray, neighbour: ndarray, outward: ndarray, total: ndarray, source: ndarray, target: ndarray
) -> ndarray:
    """For each pair: the weight there and back, then the similarities."""
    found = np.zeros((len(source), 2 + len(SIMILARITIES)), np.float32)
    entry_of, marked = np.full(len(start) - 1, -1, np.int64), -1
    strength = np.array([total[start[node] : start[node + 1]].sum() for node in range(len(start) - 1)])
    for pair in range(len(source)):
        a, b = source[pair], target[pair]
        if a != marked:
            if marked >= 0:
                entry_of[neighbour[start[marked] : start[marked + 1]]] = -1
            entry_of[neighbour[start[a] : start[a + 1]]] = np.arange(start[a], start[a + 1])
            marked = int(a)
        if start[a] == start[a + 1]:
            continue
        row, three_steps = found[pair], 0
        if entry_of[b] >= 0:
            row[0], row[1] = outward[entry_of[b]], total[entry_of[b]] - outward[entry_of[b]]
        for entry in range(start[b], min(start[b + 1], start[b] + MOST_NEIGHBOURS)):
            z = neighbour[entry]
            if entry_of[z] >= 0:
                weight = (total[entry] + total[entry_of[z]]) / 2
                row[2] += 1
                row[4] += 1 / np.log(max(start[z + 1] - start[z], 2))
                row[6] += weight
                row[8] += weight / np.log(2 + strength[z])
            if entry - start[b] < MOST_STEPS:
                for far in neighbour[start[z] : start[z + 1]][:MOST_STEPS]:
                    three_steps += 1 if entry_of[far] >= 0 else 0
        row[3] = row[2] / (start[a + 1] - start[a] + start[b + 1] - start[b] - row[2])
        row[5] = (entry_of[b] >= 0) + KATZ_BETA * row[2] + KATZ_BETA**2 * three_steps
        row[7] = 2 * row[6] / max(strength[a] + strength[b], 1e-9)
    return found
