import pytest
from graphs import contents, create, random_links, small_world


def test_live_scores_agree_with_a_run_and_serve_newcomers(database, job):
    linkcast = job(time="since", evidence=[{"type": "MESSAGED"}, {"type": "JOINED", "label": "Group"}])
    linkcast.load(small_world(500, 4000))
    job(type="MESSAGED").load(small_world(500, 500, seed=1))
    create(database, "JOINED", [(key, key // 20) for key in range(500)], "User", "Group")
    linkcast.run()
    agreement = [
        len({*linkcast.suggest(key)["target"]} & {*linkcast.suggest(key, live=True)["target"]}) for key in range(8)
    ]
    assert sum(agreement) / len(agreement) >= 8

    database.write("CREATE (:User {id: 900})")
    create(database, "FOLLOWS", [(901, 1), (901, 2), (3, 901)])
    before = contents(database)
    assert linkcast.suggest(900).empty
    assert linkcast.suggest(900, live=True)["reason"].tolist() == ["popular"] * 10
    assert set(linkcast.suggest("901", live=True)["reason"]) & {"mutual", "follows_you"}
    assert contents(database) == before


def test_live_scores_through_papers(database, job):
    follows = small_world(50, 150)
    create(
        database,
        "WROTE",
        [(a, p) for p, pair in enumerate(follows.to_numpy()[:, :2].tolist()) for a in pair],
        "User",
        "Paper",
    )
    linkcast = job(type="WROTE", through="Paper")
    linkcast.run()
    assert linkcast.suggest(1, live=True)["score"].tolist() == pytest.approx(linkcast.suggest(1)["score"].tolist())


def test_someone_without_links_is_scored_live_from_evidence(database, job):
    pairs = [(a, a // 20 * 5 + b % 5) for a, b in random_links(400, 1500).to_numpy()[:, :2].tolist()]
    create(database, "JOINED", set(pairs), "User", "Group")
    create(database, "WROTE", [(a, a) for a in [*range(400), 901]], "User", "Post")
    create(database, "TAGGED", [(a, a // 20) for a in range(400)] + [(901, 7)], "Post", "Tag")
    create(database, "KNOWS", [(a, a + 1) for a in range(399)] + [(900, 61), (900, 65), (900, 69)])
    evidence = [{"type": "KNOWS"}, {"via": "WROTE", "type": "TAGGED", "label": "Tag"}]
    linkcast = job(type="JOINED", target_label="Group", evidence=evidence)
    linkcast.run()
    for key, circle in ((900, 3), (901, 7)):
        assert (linkcast.suggest(key, live=True)["target"] // 5 == circle).sum() >= 4  # Of its five groups.
