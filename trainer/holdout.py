"""Hide some links from a snapshot, to ask whether they are found again. Nothing in the database changes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.snapshot import Snapshot, pair_codes, pair_ends, scramble
from linkcast.trainer.contacts import contacts

SHARE = 0.1
# Equal times are never split. Where that leaves a window outside these shares, the times cannot order the links.
USABLE_SHARES = (0.01, 0.5)


@dataclass(frozen=True)
class Holdout:
    visible: Snapshot
    hidden: ndarray  # Sorted pair codes. An undirected pair stands here in both orders.
    window: tuple[float, float] | None  # The first and last time hidden; None for a random holdout.

    def contains(self, source: ndarray, target: ndarray) -> ndarray:
        return pd.Index(self.hidden).get_indexer(pair_codes(source, target)) >= 0

    def wanted(self) -> ndarray:
        """How many hidden links start at each node."""
        return np.bincount(pair_ends(self.hidden)[0], minlength=len(self.visible.nodes))


def hide(snapshot: Snapshot, job: Job, salt: int = 0, share: float = SHARE) -> Holdout:
    """Hide the newest tenth of the pairs with all later evidence or, without usable times, a tenth drawn by `salt`."""
    before = contacts(snapshot, job)
    pairs = pair_codes(before.source, before.target, ordered=not job.undirected)
    first_contact = ~pd.Index(pairs).duplicated(keep="last")
    cut = _cut(before.time if job.repeat else before.time[first_contact], share)
    visible = _without(snapshot, _draw(snapshot, job, salt, share)) if cut is None else _until(snapshot, cut)

    if job.repeat and cut is not None:
        lost = before[before.time > cut]
    else:
        after = contacts(visible, job)
        lost = before[~pd.Index(pairs).isin(pair_codes(after.source, after.target, ordered=not job.undirected))]
    hidden = pair_codes(lost.source, lost.target)
    if job.undirected:
        hidden = np.r_[hidden, pair_codes(lost.target, lost.source)]
    window = (float(lost.time.min()), float(lost.time.max())) if cut is not None and len(lost) else None
    # Bars have no dates, and one may have come with a hidden link, as its request does. Lifting only those would tell.
    visible = replace(visible, barred=visible.barred[np.empty(0, int)])
    return Holdout(visible, np.unique(hidden), window)


def _until(snapshot: Snapshot, time: float) -> Snapshot:
    """The snapshot as it stood at that time."""
    evidence = {name: rows[rows.time <= time] for name, rows in snapshot.evidence.items()}
    return _without(replace(snapshot, evidence=evidence), snapshot.links.time > time)


def _cut(newest_first: ndarray, share: float) -> float | None:
    """The last visible time: the one that hides the share nearest to the wanted one."""
    newer = np.flatnonzero(newest_first[1:] != newest_first[:-1]) + 1
    if not len(newer):
        return None
    best = newer[np.argmin(np.abs(np.log(newer / (share * len(newest_first)))))]
    return float(newest_first[best]) if USABLE_SHARES[0] <= best / len(newest_first) <= USABLE_SHARES[1] else None


def _draw(snapshot: Snapshot, job: Job, salt: int, share: float) -> ndarray:
    links, nodes = snapshot.links, snapshot.nodes
    if links.to_things:  # A whole paper goes, so that no half of a hidden pair's path stays behind.
        members = pd.DataFrame({"thing": links.target, "person": nodes.fingerprint[links.source]}).drop_duplicates()
        hashes = members.groupby("thing")["person"].sum().loc[links.target].to_numpy()
    else:
        hashes = nodes.pair_hash(links.source, links.target, ordered=not job.undirected)
    return scramble(hashes, salt) < np.uint64(share * 2**64)


def _without(snapshot: Snapshot, rows: ndarray) -> Snapshot:
    gone = snapshot.links[rows]
    # Evidence can run over the very relationships that form a link, as keywords do over a paper.
    evidence = {name: kept[~pd.Index(kept.ids).isin(gone.ids)] for name, kept in snapshot.evidence.items()}
    return replace(snapshot, links=snapshot.links[~rows], skipped=snapshot.skipped.plus(gone), evidence=evidence)
