"""A first run, training aside, on lastfm with a star of 50,000 followers attached, and then of 200,000."""

from typing import Any

import pandas as pd
from harness import SCHEMA, Yardstick, bench, parser, tabulate


def measure(yardstick: Yardstick, followers: int) -> dict[str, Any]:
    links = pd.read_csv(yardstick.past("lastfm"))
    star = pd.DataFrame({"source": links.max(axis=None) + 1 + pd.RangeIndex(followers), "target": links["source"][0]})
    with bench() as here:
        pd.concat([links, star]).to_csv(here.folder / "star.csv", index=False)
        here.linkcast("load", "star.csv", *SCHEMA)
        first = here.linkcast("run", *yardstick.flags("lastfm"), "--json")
        without_training = first.seconds - first.json()["seconds"]["train"]
        return {"followers": followers, "seconds_without_training": round(without_training, 1), "MB": first.megabytes}


if __name__ == "__main__":
    given = parser(__doc__).parse_args().yardstick
    small, large = tabulate(measure(given, followers) for followers in (50_000, 200_000))["seconds_without_training"]
    print(f"ratio: {large / small:.2f}")
