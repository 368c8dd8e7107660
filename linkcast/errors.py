"""Everything that linkcast raises on purpose. A message names the bad value and the fix."""


class LinkcastError(Exception):
    """The root of linkcast's errors."""

    exit_code = 1


class ConfigError(LinkcastError):
    """A setting is unknown, missing or out of range."""

    exit_code = 2


class DatabaseError(LinkcastError):
    """Neo4j cannot be reached, or refused a query."""


class DataError(LinkcastError):
    """The graph or a file does not hold what the settings say."""


class TooSmallError(DataError):
    """The graph has too few links to learn from or to test on."""


class LeaseError(LinkcastError):
    """Another run of the job holds the lease."""

    exit_code = 75  # EX_TEMPFAIL of sysexits.h: try again later.


class StoppedError(LinkcastError):
    """The run was asked to stop, and did so between two batches."""

    exit_code = 143  # What a shell reports after SIGTERM.
