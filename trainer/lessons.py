"""Holdouts made into labelled candidates, pooled until there are enough."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy import ndarray

from linkcast.config import Job
from linkcast.connector.database import Database
from linkcast.connector.snapshot import Snapshot, pair_ends, scramble
from linkcast.cores import in_parallel
from linkcast.trainer.features import families_of
from linkcast.trainer.features.family import Family
from linkcast.trainer.graph import Graph
from linkcast.trainer.holdout import Holdout, hide
from linkcast.trainer.metrics import ideal_gain
from linkcast.trainer.pairs import Pairs
from linkcast.trainer.pipeline import ByFamily, Pipeline
from linkcast.trainer.shards import shards

ENOUGH_PEOPLE, ENOUGH_LINKS = 8_000, 20_000  # Either will do: people with a hidden link, or those links.
VALIDATION_SHARE = 0.15
IDLE_PEOPLE = 600  # Without one, for each holdout. They teach no order, but calibration needs them.


@dataclass(frozen=True)
class Lists:
    """Labelled lists, and what is known of each one's person."""

    pairs: Pairs
    linked: ndarray  # By row. All that follows is by person.
    wanted: ndarray  # Hidden links, whether or not they are candidates.
    stands_for: ndarray  # One over the chance of being drawn.
    validates: ndarray

    def gain(self, top: int) -> ndarray:
        """What each row would add to its person's nDCG in first place."""
        return self.linked * self.pairs.each(1 / ideal_gain(self.wanted, top))

    @property
    def teaches(self) -> ndarray:
        """Whether each list is for training, and has an order to learn."""
        return (self.pairs.total(self.linked) > 0) & ~self.validates

    def of(self, people: ndarray) -> "Lists":
        by_person = self.wanted[people], self.stands_for[people], self.validates[people]
        return Lists(self.pairs.lists(people), self.linked[self.pairs.each(people)], *by_person)

    @staticmethod
    def stack(parts: list["Lists"]) -> "Lists":
        names = ("linked", "wanted", "stands_for", "validates")
        arrays = (np.concatenate([getattr(part, name) for part in parts]) for name in names)
        return Lists(Pairs.stack([part.pairs for part in parts]), *arrays)


@dataclass(frozen=True)
class Lesson:
    """One shard of one holdout."""

    holdout: Holdout
    pipeline: Pipeline
    lists: Lists

    def relabelled(self, pairs: Pairs) -> Lists:
        """Other pairs of the same people."""
        return replace(self.lists, pairs=pairs, linked=self.holdout.contains(pairs.source, pairs.target))


def prepare_lessons(snapshot: Snapshot, job: Job, database: Database) -> tuple[list[Lesson], ByFamily]:
    """The lessons, and what the feature families learned for themselves from links that no lesson hides."""
    holdouts = list(_holdouts(snapshot, job))
    graphs = list(in_parallel(lambda holdout: Graph(holdout.visible, job), holdouts))
    if not graphs:
        return [], {}
    learned = {name: family.learn(graphs[-1]) for name, family in families_of(job).items()}
    pipelines = list(in_parallel(lambda graph: Pipeline(graph, database, learned), graphs))

    def lesson(task: tuple[Holdout, Pipeline, ndarray, tuple[ndarray, ...]]) -> Lesson:
        holdout, pipeline, people, by_node = task
        pairs = pipeline.propose(people)
        linked = holdout.contains(pairs.source, pairs.target)
        return Lesson(holdout, pipeline, Lists(pairs, linked, *(values[people] for values in by_node)))

    tasks, room = [], 1.0
    for number, (holdout, pipeline) in enumerate(zip(holdouts, pipelines, strict=True)):
        people, by_node = _draw_people(holdout, pipeline.graph, number, max(room, 0.25))
        room -= _supply(by_node[0][people])
        tasks += [(holdout, pipeline, part, by_node) for part in shards(pipeline.graph, people, fewest=2)]
    return list(in_parallel(lesson, tasks)), learned


def _holdouts(snapshot: Snapshot, job: Job) -> Iterator[Holdout]:
    """With times, one window before another; without, one draw after another."""
    supply = 0.0
    for number in range(min(family.most_holdouts for family in families_of(job).values())):
        holdout = hide(snapshot, job, salt=job.model.seed * Family.most_holdouts + number + 1)
        if not len(holdout.hidden) or not len(holdout.visible.links):
            return
        yield holdout
        supply += _supply(holdout.wanted())
        if supply >= 1:
            return
        if holdout.window:
            snapshot = holdout.visible


def _supply(wanted: ndarray) -> float:
    """What share of enough these people's hidden links are. Beyond ten, one person's teach little more."""
    return float(max(np.count_nonzero(wanted) / ENOUGH_PEOPLE, np.minimum(wanted, 10).sum() / ENOUGH_LINKS))


def _draw_people(holdout: Holdout, graph: Graph, number: int, room: float) -> tuple[ndarray, tuple[ndarray, ...]]:
    """The people to learn from, and for every node the three by-person arrays of `Lists`.

    Someone without a visible link is in the graph only because of a hidden one, which says nothing of newcomers.
    """
    nodes, seed = graph.nodes, graph.job.model.seed
    present = graph.links.degree > 0
    source, target = pair_ends(holdout.hidden)
    wanted = np.bincount(source[present[target]], minlength=len(nodes))
    validates = scramble(nodes.fingerprint, seed + 101) < np.uint64(VALIDATION_SHARE * 2**64)
    eligible = present & nodes.is_source
    active = eligible & (wanted > 0)
    most = max(round(active.sum() * room / max(_supply(wanted[active]), room)), 1)
    groups = [(active, most), (eligible & (wanted == 0) & validates, IDLE_PEOPLE)]
    people, stands_for = draw(groups, scramble(nodes.fingerprint, seed + number + 102))
    return people, (wanted, stands_for, validates)


def draw(groups: list[tuple[ndarray, int]], luck: ndarray) -> tuple[ndarray, ndarray]:
    """Up to so many nodes of each group, the luckiest, and for every node how many a drawn one stands for."""
    stands_for, drawn = np.ones(len(luck)), []
    for group, most in groups:
        members = np.flatnonzero(group)
        drawn.append(members[np.argsort(luck[members])[:most]])
        stands_for[members] = max(len(members) / most, 1)
    return np.sort(np.concatenate(drawn)), stands_for
