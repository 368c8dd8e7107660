"""Neo4j's jars, downloaded once and checked against the sums beside this file. They are GPL, so never bundled."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests
from filelock import FileLock
from platformdirs import user_cache_path

from linkcast.errors import LinkcastError
from linkcast.progress import stage

LONG_TERM, NEWEST = "5.26.30", "2026.08.1"


def jar_folder(version: str) -> Path:
    """The folder that holds this release and Neo4j Browser."""
    listing = Path(__file__).with_name(f"neo4j-{version}.sha256").read_text()
    folder = user_cache_path("linkcast") / f"neo4j-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        wanted = [line.split() for line in listing.splitlines()]
        missing = [(digest, path) for digest, path in wanted if not (folder / _file_name(path)).exists()]
        if missing:
            _download(missing, folder)
    return folder


def _download(jars: list[tuple[str, str]], folder: Path) -> None:
    from jgo import MAVEN_CENTRAL_URL

    repository = (os.environ.get("LINKCAST_MAVEN_URL") or MAVEN_CENTRAL_URL).rstrip("/")

    def fetch(jar: tuple[str, str]) -> None:
        digest, path = jar
        try:
            response = session.get(f"{repository}/{path}", timeout=120)
            response.raise_for_status()
        except requests.RequestException as error:
            # The error's own text holds the address, and with it any password of a mirror.
            cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
            advice = "Check the network, or set LINKCAST_MAVEN_URL to a Maven mirror."
            raise LinkcastError(f"Cannot download {path} ({cause}). {advice}") from None
        if hashlib.sha256(response.content).hexdigest() != digest:
            raise LinkcastError(f"The download of {path} does not match its SHA-256 sum, and was discarded.")
        partial = folder / f"{_file_name(path)}.part"
        partial.write_bytes(response.content)
        partial.replace(partial.with_suffix(""))

    with requests.Session() as session, ThreadPoolExecutor(4) as pool, stage("download Neo4j", len(jars)) as advance:
        for _ in pool.map(fetch, jars):
            advance(1)


def _file_name(path: str) -> str:
    return path.replace("/", "_")  # Artifacts of different groups share names.
