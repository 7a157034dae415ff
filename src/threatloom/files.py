"""A file arrives whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def whole_stream(out: IO[bytes]) -> Iterator[IO[bytes]]:
    """A pipe cannot take back half a blocklist, so it gets nothing until all is written."""
    with tempfile.TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        shutil.copyfileobj(draft, out)
        out.flush()


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that is replaced keeps its permissions, and a link keeps pointing at it."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device, whole_stream(device) as draft:
            yield draft
        return
    path = path.resolve()
    partial = path.with_name(f".threatloom-{os.urandom(6).hex()}")
    try:
        with partial.open("xb") as draft:
            if path.exists():
                shutil.copymode(path, partial)
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save(path: Path, data: bytes) -> None:
    """In a folder that is made if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        file.write(data)
