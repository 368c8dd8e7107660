"""Feature families. Each is one module with a class, and one line in a table here."""

from importlib import import_module

from linkcast.config import Job
from linkcast.errors import ConfigError
from linkcast.trainer.features.family import Family

# Name: class. The module has the family's name, and is imported only where the family is on.
DEFAULT = {"profile": "Profile", "activity": "Activity", "latent": "Latent", "overlap": "CypherOverlap"}
OPTIONAL: dict[str, str] = {}


def families_of(job: Job) -> dict[str, type[Family]]:
    """The families that are on, and that apply to this kind of link."""
    found = {}
    for name in dict.fromkeys([*DEFAULT, *job.model.features]):
        if name not in DEFAULT | OPTIONAL:
            raise ConfigError(f"There is no feature family {name!r}. Choose from: {', '.join(OPTIONAL)}.")
        family: type[Family] = getattr(import_module(f"{__name__}.{name}"), (DEFAULT | OPTIONAL)[name])
        if (needs := family.lacks(job)) is None:
            found[name] = family
        elif name in OPTIONAL:
            raise ConfigError(f"The feature family {name!r} needs {needs}.")
    return found
