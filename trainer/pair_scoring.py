"""Score any pairs, near or far, with every feature and each member's vote."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.connector.snapshot import Nodes, Snapshot, fingerprints, pair_codes
from linkcast.cores import in_parallel
from linkcast.trainer.model import Model
from linkcast.trainer.pairs import Columns, Pairs
from linkcast.trainer.pipeline import Pipeline
from linkcast.trainer.ranking import Scored, score_candidates
from linkcast.trainer.rule import allowed
from linkcast.trainer.shards import shards


def locate_pairs(snapshot: Snapshot, asked: pd.DataFrame, bipartite: bool) -> tuple[Snapshot, ndarray, ndarray]:
    """The node numbers of the text columns source and target, within `tenant` if that is a column.

    A key that the graph lacks becomes someone without links, added to the snapshot after all who exist.
    """
    nodes = snapshot.nodes
    tenants = asked["tenant"].astype(str) if "tenant" in asked else pd.Series("", asked.index)
    known = pd.DataFrame({"tenant": map(str, nodes.tenant_name), "key": map(str, nodes.keys)}, dtype=object)
    numbers, strangers = [], dict[tuple[Any, ...], int]()
    for end, among in (("source", nodes.is_source), ("target", nodes.is_target)):
        wanted = pd.MultiIndex.from_arrays([tenants, asked[end]])
        found = np.r_[np.flatnonzero(among), -1][pd.MultiIndex.from_frame(known[among]).get_indexer(wanted)]
        for row in np.flatnonzero(found < 0):
            stranger = (*wanted[row], bipartite and end == "target")
            found[row] = strangers.setdefault(stranger, len(nodes) + len(strangers))
        numbers.append(found.astype(np.int32))

    identity = dict(zip(known["tenant"], nodes.tenant_identity, strict=True))
    size, names = len(strangers), np.array([tenant for tenant, _, _ in strangers], object)
    added = {
        "ids": -1 - np.arange(size),
        "keys": np.array([key for _, key, _ in strangers], object),
        "fingerprint": fingerprints([repr(stranger) for stranger in strangers]),
        "tenant_identity": np.array([identity.get(name, name) for name in names], object),
        "tenant_name": names,
        **dict.fromkeys(("is_source", "is_target", "hidden"), np.zeros(size, bool)),
    }
    extended = Nodes(**{name: np.concatenate([getattr(nodes, name), values]) for name, values in added.items()})
    return replace(snapshot, nodes=extended), numbers[0], numbers[1]


def score_pairs(pipeline: Pipeline, model: Model, source: ndarray, target: ndarray) -> pd.DataFrame:
    """One row a pair, in the order given. `kind` says whether scores were calibrated on pairs like it."""

    def describe(candidates: Pairs, asked: ndarray) -> tuple[Pairs, pd.DataFrame]:
        scored = score_candidates(pipeline, model, candidates, keep=asked)
        table = details(scored)
        table.insert(0, "kind", np.where(scored.pairs.usual, "usual", "unusual"))
        return scored.pairs, table

    table = _for_pairs(pipeline, source, target, describe)
    table.loc[pipeline.graph.links.degree[source] == 0, "kind"] = "unusual"  # Training has no one without links.
    table.loc[~allowed(pipeline.proposer.rule, source, target), "kind"] = "excluded"
    ids = pipeline.graph.nodes.ids
    table.loc[(ids[source] < 0) | (ids[target] < 0), "kind"] = "unknown"
    table.insert(1, "calibrated", (table["kind"] == "usual") & model.calibrated)
    return table


def features_of(pipeline: Pipeline, source: ndarray, target: ndarray) -> Columns:
    def describe(candidates: Pairs, asked: ndarray) -> tuple[Pairs, pd.DataFrame]:
        pairs = pipeline.complete(candidates.rows(asked))
        return pairs, pd.DataFrame(pairs.columns)

    if not len(source):
        return {}
    return {str(name): values.to_numpy() for name, values in _for_pairs(pipeline, source, target, describe).items()}


def _for_pairs(
    pipeline: Pipeline,
    source: ndarray,
    target: ndarray,
    describe: Callable[[Pairs, ndarray], tuple[Pairs, pd.DataFrame]],
) -> pd.DataFrame:
    """Put the pairs among their sources' own candidates, which some features compare them with, and describe them."""
    codes = pd.Index(np.unique(pair_codes(source, target)))

    def of_shard(people: ndarray) -> pd.DataFrame:
        place = pd.Index(people).get_indexer(source)
        candidates = pipeline.propose(people, Pairs.of(people, place[place >= 0], target[place >= 0], usual=False))
        pairs, table = describe(candidates, codes.get_indexer(pair_codes(candidates.source, candidates.target)) >= 0)
        table = table.set_axis(pair_codes(pairs.source, pairs.target))
        return table[codes.get_indexer(table.index) >= 0]

    table = pd.concat(in_parallel(of_shard, shards(pipeline.graph, np.unique(source)) or [source]))
    return table.loc[pair_codes(source, target)].reset_index(drop=True)


def details(scored: Scored) -> pd.DataFrame:
    """The score, the votes, each member's chance and vote, and every feature."""
    scores = scored.scores
    columns = {"score": scores.score, "votes": scores.votes}
    for name, chance in scores.chances.items():
        columns |= {f"chance_{name}": chance, f"vote_{name}": chance >= scores.threshold}
    return pd.DataFrame(columns | scored.pairs.columns)
