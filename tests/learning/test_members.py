from itertools import product

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from linkcast.config import Learning
from linkcast.cores import quiet_numerics
from linkcast.trainer.ensemble import Members, majority
from linkcast.trainer.examples import Examples
from linkcast.trainer.members import MEMBERS
from linkcast.trainer.members.trees import from_boosting, from_tree
from linkcast.trainer.selection import select


def planted(seed):
    """Lists of ten in which the first feature tells the link; the second repeats it, and the rest are noise."""
    random = np.random.default_rng(seed)
    features, linked = random.normal(size=(6, 4000)), np.arange(4000) % 10 == 0
    features[0] += 2.5 * linked
    features[1] = features[0] + 0.1 * features[1]
    return Examples(features.astype(np.float32), linked, np.ones(4000), np.arange(0, 4001, 10))


@pytest.mark.parametrize("member", [*MEMBERS, RandomForestClassifier(10, min_samples_leaf=10)], ids=str)
def test_every_member_learns_repeats_and_survives_storage(member):
    with quiet_numerics():
        first, second = (Members.fit(planted(0), Learning(members=[member])) for _ in range(2))
    test = planted(1)
    (margin,) = first.margins(test.features).values()
    assert roc_auc_score(test.linked, margin) > 0.9
    (again,) = Members.from_bytes(second.to_bytes()).margins(test.features).values()
    np.testing.assert_allclose(margin, again, rtol=1e-5, atol=1e-6)


def test_stored_trees_predict_as_scikit_learn_does():
    examples = planted(0)
    rows = examples.features.T
    boosted = HistGradientBoostingClassifier(max_iter=20).fit(rows, examples.linked)
    difference = from_boosting(boosted).margin(examples.features) - boosted.decision_function(rows)
    assert np.ptp(difference) < 1e-4
    tree = DecisionTreeClassifier(max_depth=5).fit(rows, examples.linked)
    margins, leaves = from_tree(tree).margin(examples.features), tree.apply(rows)
    for leaf in set(leaves):
        links = examples.linked[leaves == leaf]
        assert margins[leaves == leaf] == pytest.approx(np.log((links.sum() + 1) / ((~links).sum() + 1)), abs=1e-5)


def test_selectors():
    examples = planted(0)
    assert select("none", examples) is None
    assert select("rank_sum", examples).argmax(axis=1).tolist()[:2] == [0, 1]
    assert len(select("rank_sum", examples)) < 5
    assert select("correlation", examples)[:, :2].sum() == 1
    assert select("pca", examples).shape == (5, 6)


def test_the_hard_vote_is_the_majority_for_all_32_patterns():
    for votes in product([False, True], repeat=5):
        assert majority(np.sum(votes), 5) == (sorted(votes)[2])
