"""Where Neo4j is, from NEO4J_* in the environment or in a .env file."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from linkcast.errors import ConfigError


class Connection(BaseModel, frozen=True):
    """All that is needed to reach one database. Building one reads no environment."""

    uri: str
    username: str = "neo4j"
    password: SecretStr | None = None
    database: str | None = None

    @classmethod
    def from_environment(cls) -> Self | None:
        """The user's own server, or None where NEO4J_URI is not set."""
        try:
            found = _Environment()
        except (OSError, UnicodeError) as error:
            raise ConfigError("Cannot read .env as UTF-8 text.") from error
        if found.uri is None:
            return None
        password = found.password
        if found.password_file:
            try:
                password = SecretStr(found.password_file.read_text("utf-8-sig").rstrip("\r\n"))
            except (OSError, UnicodeError) as error:
                raise ConfigError(f"Cannot read NEO4J_PASSWORD_FILE {found.password_file} as text.") from error
        return cls(uri=found.uri, username=found.username, password=password, database=found.database)


class _Environment(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="NEO4J_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    uri: str | None = None
    username: str = "neo4j"
    password: SecretStr | None = None
    password_file: Path | None = None
    database: str | None = None
