"""Walks described as tables of weights, and run for a set of people."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy import ndarray

from linkcast.trainer.adjacency import IN, OUT
from linkcast.trainer.graph import Layer
from linkcast.trainer.pairs import Pairs
from linkcast.trainer.rule import Rule
from linkcast.trainer.walk_loop import WIDTH, Hop, Picks, Plan, walk

# A tie's kind packs its direction, age and strength into one small number, which indexes the weights below.
_AGES, _STRENGTHS = 32, 6
_direction, _age, _strength = np.indices((4, _AGES, _STRENGTHS)).reshape(3, -1)

ANY = np.ones(len(_direction))
OUTWARD, INWARD = 1.0 * (_direction & OUT > 0), 1.0 * (_direction & IN > 0)
STRONG = 2.0 ** (_strength / 2 - 1)  # The root of the weight, against the usual one.


def recent(rate: float) -> ndarray:
    return np.exp(-rate * ((_age + 0.5) / _AGES) ** 2)


Weight = ndarray | float


@dataclass(frozen=True)
class TwoSteps:
    """The sum over paths person-z-target of first(tie) * middle(z) * second(tie)."""

    name: str
    first: ndarray
    middle: Weight
    second: ndarray


@dataclass(frozen=True)
class ThreeSteps:
    """The sum over the best w of base(w) * turn(w) * third(tie), where base is a two-step walk."""

    name: str
    base: str
    turn: Weight
    third: ndarray
    squared: bool = False
    own: tuple[float, float] = (1, 1)  # The weight of a w that is not, and that is, the person's own neighbour.


@dataclass(frozen=True)
class Best:
    """The `quota` best nodes by a walk times a weight of the node."""

    walk: str
    quota: int
    weight: ndarray | None = None


class Walker:
    def __init__(
        self,
        layers: tuple[Layer, Layer, Layer],
        two: Sequence[TwoSteps],
        turns: Sequence[Best],
        three: Sequence[ThreeSteps],
        proposals: Sequence[Best],
    ) -> None:
        size = max(layer.ties.size for layer in layers)
        self._columns = {w.name: i for i, w in enumerate(two)} | {w.name: WIDTH + i for i, w in enumerate(three)}
        kind = {id(layer): _kinds(layer) for layer in {id(layer): layer for layer in layers}.values()}

        def hop(layer: Layer, weights: list[Weight]) -> Hop:
            start = np.pad(layer.ties.start, (0, size - layer.ties.size), "edge")
            return Hop(start, layer.ties.neighbour, kind[id(layer)], _table(weights, len(ANY)))

        def picks(ways: Sequence[Best]) -> Picks:
            column = np.array([self._columns[way.walk] for way in ways], np.int64)
            quota = np.array([way.quota for way in ways], np.int64)
            weighted = np.array([way.weight is not None for way in ways], bool)
            weights = [1 if way.weight is None else way.weight for way in ways]
            return Picks(column, quota, weighted, _table(weights, size if weighted.any() else 0, len(ways)).T.copy())

        def each(value: Callable[[ThreeSteps], int]) -> ndarray:
            return np.array([value(w) for w in three] + [0] * (WIDTH - len(three)), np.int64)

        self._plan = Plan(
            first=hop(layers[0], [w.first for w in two]),
            middle=_table([w.middle for w in two], size),
            second=hop(layers[1], [w.second for w in two]),
            turns=picks(turns),
            base=each(lambda w: self._columns[w.base]),
            squared=each(lambda w: w.squared),
            own=_table([np.array(w.own) for w in three], 2),
            turn=_table([w.turn for w in three], size),
            third=hop(layers[2], [w.third for w in three]),
            proposals=picks(proposals),
        )

    def run(self, rule: Rule, given: Pairs, propose: bool) -> tuple[Pairs, ndarray]:
        """The given pairs, once each, and any proposed ones, with a column for each walk.

        Also returns each pair's entry among the first layer's ties, or -1.
        """
        start, target, origin, entry, sums = walk(self._plan, rule, given.people, given.start, given.target, propose)
        usual = np.r_[given.usual, True][origin]
        return Pairs(given.people, start, target, usual, {name: sums[at] for name, at in self._columns.items()}), entry


def _kinds(layer: Layer) -> ndarray:
    ties = layer.ties
    age = np.sqrt(np.minimum(ties.age_out, ties.age_in)) * _AGES  # The root gives recent ages the finer steps.
    kind = (ties.direction.astype(np.uint16) * _AGES + np.minimum(age, _AGES - 1).astype(np.uint16)) * _STRENGTHS
    if layer.weighted:
        weight = np.maximum(ties.weight_out, ties.weight_in) / layer.scale.usual_weight
        kind += np.clip(np.log2(np.maximum(weight, 0.25)) + 2, 0, _STRENGTHS - 1).astype(np.uint16)
    return kind


def _table(columns: Sequence[Weight], rows: int, width: int = WIDTH) -> ndarray:
    table = np.zeros((rows, width), np.float32)
    for at, column in enumerate(columns):
        table[: len(column) if isinstance(column, ndarray) else rows, at] = column
    return table
