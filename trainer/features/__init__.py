"""Feature families. Each is one class, and one line in a table here."""

from importlib import import_module

from linkcast.config import Job
from linkcast.errors import ConfigError
from linkcast.trainer.features.family import Family

# Name: module and class. A module is imported only where its family is on.
DEFAULT = {
    "profile": "profile.Profile",
    "activity": "activity.Activity",
    "latent": "latent.Latent",
    "companions": "companions.Companions",
    "overlap": "overlap.CypherOverlap",
}
OPTIONAL = {
    "aggregates": "aggregates.Aggregates",
    "distance": "distance.Distance",
    "proximity": "proximity.Proximity",
    "proximity_sketch": "proximity.ProximitySketch",
    "proximity_embedding": "proximity.ProximityEmbedding",
    "joint_labelling": "joint_labelling.JointLabelling",
    "supervised_walk": "supervised_walk.SupervisedWalk",
    "forecast": "forecast.Forecast",
}


def family_named(name: str) -> type[Family]:
    if name not in DEFAULT | OPTIONAL:
        raise ConfigError(f"There is no feature family {name!r}. Choose from: {', '.join(OPTIONAL)}.")
    module, _, family = (DEFAULT | OPTIONAL)[name].partition(".")
    return getattr(import_module(f"{__name__}.{module}"), family)


def families_of(job: Job) -> dict[str, type[Family]]:
    """The families that are on, and that apply to this kind of link. Naming one as the ranker turns it on."""
    found = {}
    for name in [*DEFAULT, *job.model.features, *OPTIONAL.keys() & {job.model.ranker}]:
        if (needs := family_named(name).lacks(job)) is None:
            found[name] = family_named(name)
        elif name in OPTIONAL:
            raise ConfigError(f"The feature family {name!r} needs {needs}.")
    return found
