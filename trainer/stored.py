"""What is kept in the database between runs: plain numbers and names, so that opening it runs no code."""

import base64
import io
import zlib
from typing import Annotated, Any, Self

import numpy as np
from numpy import ndarray
from pydantic import BaseModel, BeforeValidator, PlainSerializer

from linkcast.errors import DataError

MOST_BYTES = 2**29


def _decode(value: Any) -> Any:
    return np.load(io.BytesIO(base64.b64decode(value)), allow_pickle=False) if isinstance(value, str) else value


def _encode(array: ndarray) -> str:
    np.save(buffer := io.BytesIO(), array, allow_pickle=False)
    return base64.b64encode(buffer.getvalue()).decode()


Array = Annotated[ndarray, BeforeValidator(_decode), PlainSerializer(_encode)]
Arrays = dict[str, Array]


class Stored(BaseModel, frozen=True, arbitrary_types_allowed=True, defer_build=True):
    def to_bytes(self) -> bytes:
        return zlib.compress(self.model_dump_json().encode(), 1)

    @classmethod
    def from_bytes(cls, data: Any) -> Self:
        try:
            reader = zlib.decompressobj()
            text = reader.decompress(data, MOST_BYTES)
            if not reader.eof:
                raise ValueError("it is cut short")
            return cls.model_validate_json(text)
        except (zlib.error, EOFError, TypeError, ValueError) as error:
            raise DataError(f"The stored {cls.__name__.lower()} is damaged, or is not linkcast's.") from error
