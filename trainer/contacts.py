"""The dated contacts between people that a snapshot's relationships stand for."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.snapshot import Relation, Snapshot, pair_codes, pair_ends

# A thing with more members than this joins nobody: their pairs would grow with the square, and say little.
CROWD = 100


def contacts(snapshot: Snapshot, job: Job) -> Relation:
    """One row a contact, newest first. A friendship gives the same rows whether it is stored once or both ways."""
    links = snapshot.links
    if links.to_things:
        links = _pairs_through(links[~in_crowd(links)]).newest_first(snapshot.nodes)
    if not job.undirected or not len(links):
        return links
    pair = pair_codes(links.source, links.target, ordered=False)
    first = np.flatnonzero(np.r_[True, (pair[1:] != pair[:-1]) | (links.time[1:] != links.time[:-1])])
    merge = np.add if snapshot.links.to_things else np.maximum
    source, target = pair_ends(pair[first])
    return replace(links[first], source=source, target=target, weight=merge.reduceat(links.weight, first))


def in_crowd(steps: Relation) -> ndarray:
    members = pd.Series(steps.source).groupby(steps.target).transform("nunique")
    return members.to_numpy() > CROWD


def _pairs_through(steps: Relation) -> Relation:
    rows = pd.DataFrame({"person": steps.source, "thing": steps.target, "time": steps.time, "weight": steps.weight})
    rows = rows.groupby(["thing", "person"], as_index=False).agg(time=("time", "min"), weight=("weight", "max"))
    both = rows.merge(rows, on="thing")
    both = both[both["person_x"] < both["person_y"]]
    return replace(
        Relation.of(both["person_x"].to_numpy(), both["person_y"].to_numpy()),
        time=np.maximum(both["time_x"], both["time_y"]).to_numpy(),
        weight=np.minimum(both["weight_x"], both["weight_y"]).to_numpy(),
    )
