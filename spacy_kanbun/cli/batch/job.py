"""A job's folder of finished parts, which is all that a run needs in order to resume.

A file there appears whole or not at all, and a part is finished once its file is there.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from ..files import DRAFTS, open_output
from .formats import Writer, concatenate
from .worker import Result

FORMAT_VERSION = 1
# Readers of Parquet and DocBin folders pass over names like these.
_MANIFEST, _LOCK, _JOINED, _REJECTED = "_job.json", ".lock", ".joined", ".rejected-"


class Job:
    """
    output (Path): One file if it has the writer's suffix; otherwise the folder of parts is itself the output.
    """

    def __init__(self, output: Path, writer: type[Writer]) -> None:
        self.output = output
        self.writer = writer
        self.is_one_file = output.suffix.lower() == writer.suffix
        self.folder = output.with_name(f"{output.name}.parts") if self.is_one_file else output
        self.rejected = output.with_name(f"{output.name}.rejected.jsonl")

    @contextmanager
    def opened(self, manifest: dict[str, Any]) -> Iterator[None]:
        """Hold the folder for this run. `manifest` is all that the results depend on.

        RAISES (ValueError): If the folder is in use, or holds anything but the parts of this same job.
        """
        import portalocker

        if self.is_one_file and self.output.exists() and not self.output.is_file():
            raise ValueError(f"{self.output} is not a plain file. Choose another --output.")
        if self.folder.exists() and not self.folder.is_dir():
            raise ValueError(f"{self.folder} is a file, where a folder of parts would go. Choose another --output.")
        self.folder.mkdir(parents=True, exist_ok=True)
        found = {*self.folder.iterdir()} - {*self.folder.glob(DRAFTS), self.folder / _LOCK}
        if found and self.folder / _MANIFEST not in found:
            raise ValueError(f"{self.folder} is not empty. Choose another --output.")
        try:
            with portalocker.Lock(self.folder / _LOCK, timeout=0):
                self._begin({"version": FORMAT_VERSION, **manifest})
                yield
        except portalocker.LockException:
            raise ValueError(f"Another run is writing to {self.output}.") from None
        (self.folder / _LOCK).unlink(missing_ok=True)
        if self.is_one_file:
            with suppress(OSError):
                self.folder.rmdir()

    def _begin(self, manifest: dict[str, Any]) -> None:
        path = self.folder / _MANIFEST
        if not path.exists():
            _save(path, lambda stream: stream.write(json.dumps(manifest, indent=2).encode()))
        earlier = json.loads(path.read_bytes())
        if changed := [name for name in manifest if earlier.get(name) != manifest[name]]:
            raise ValueError(
                f"{self.folder} holds the parts of a job that differs in: {', '.join(changed)}. "
                "Delete it to start again, or choose another --output."
            )
        for draft in self.folder.glob(DRAFTS):
            draft.unlink()

    def _part(self, number: int) -> Path:
        return self.folder / f"part-{number:07}{self.writer.suffix}"

    def has_part(self, number: int) -> bool:
        return self._part(number).exists()

    def save(self, result: Result) -> None:
        rejected = self.folder / f"{_REJECTED}{result.number:07}"
        if result.rejected:
            _save(rejected, lambda stream: stream.write(result.rejected))
        else:
            rejected.unlink(missing_ok=True)
        _save(self._part(result.number), lambda stream: stream.write(result.data))

    def finish(self, writer: Writer, part_count: int) -> int:
        """Put the finished files in their places. Returns how many records were set aside."""
        parts = [self._part(number) for number in range(part_count)]
        rejections = sorted(self.folder.glob(f"{_REJECTED}*"))
        count = sum(path.read_bytes().count(b"\n") for path in rejections)
        if rejections:
            self._publish(self.rejected, partial(concatenate, rejections))
        else:
            self.rejected.unlink(missing_ok=True)
        if self.is_one_file:
            self._publish(self.output, partial(writer.join, parts))
            # In this order, what a kill leaves is still a job that can be resumed.
            for path in [*parts, *rejections, self.folder / _MANIFEST]:
                path.unlink()
        return count

    def _publish(self, path: Path, write: Callable[[BinaryIO], object]) -> None:
        """The draft is made inside the folder, so that a kill leaves nothing outside it."""
        _save(self.folder / _JOINED, write)
        (self.folder / _JOINED).replace(path)


def _save(path: Path, write: Callable[[BinaryIO], object]) -> None:
    with open_output(path) as stream:
        write(stream)
        stream.flush()
        os.fsync(stream.fileno())
