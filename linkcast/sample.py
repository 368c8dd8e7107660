"""A made-up social graph that grows as real ones do: by circles, friends of friends, follow-backs and fashion."""

import random
from datetime import datetime, timedelta

import pandas as pd

_FIRST = """Ada Amir Ana Bao Ben Cleo Dara Eli Emma Femi Hana Ines Ivan Jon Kai Lena Leo Maya Mei Nia Noor Omar Pia Raj
Rosa Sam Sven Tara Uma Yara Yuki Zoe""".split()  # noqa: SIM905
_LAST = """Abe Adler Bauer Chen Costa Diaz Eze Fox Gray Haas Ito Jung Khan Kim Lund Mori Nagy Okoye Park Quinn Rao Ruiz
Sato Silva Toth Vega Wolf Young""".split()  # noqa: SIM905
_CIRCLE = 40


def social_graph(people: int = 1500, links: int = 24_000, seed: int = 0) -> tuple[pd.DataFrame, dict[int, str]]:
    """Follows as source, target and since, and a name for each person."""
    chance = random.Random(seed)
    follows: list[tuple[int, int]] = []
    followees: list[list[int]] = [[] for _ in range(people)]
    while len(follows) < links:
        a, how = chance.randrange(people), chance.random()
        lately = chance.choice(follows[-links // 10 :]) if follows else (a, a)
        if chance.random() < 0.4:
            a = lately[0]
        if how < 0.2:
            b, a = lately
        elif how < 0.6 and followees[a] and (theirs := followees[chance.choice(followees[a][-6:])]):
            b = chance.choice(theirs[-10:])
        elif how < 0.85:
            b = (a - a % _CIRCLE + chance.randrange(_CIRCLE)) % people
        else:
            b = lately[1]
        if a != b and b not in followees[a]:
            followees[a].append(b)
            follows.append((a, b))
    start, step = datetime(2024, 1, 1), timedelta(days=730) / links
    since = [(start + number * step).isoformat(timespec="seconds") for number in range(links)]
    names = {person: f"{chance.choice(_FIRST)} {chance.choice(_LAST)}" for person in range(people)}
    return pd.DataFrame(follows, columns=["source", "target"]).assign(since=since), names
