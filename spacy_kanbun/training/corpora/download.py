"""Makes a data folder from the assets that project.yml declares."""

import gzip
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import httpx2
from weasel.util import download_file, load_project_config

from .download_layout import TEST_SETS, converted, kanbun_of, target_of
from .files import rows_of
from .readings import Overlap

# Present only in a folder that lacks something; it says what and why.
INCOMPLETE = "INCOMPLETE.txt"


def _reason(error: Exception) -> str:
    return f"no field {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0] or type(error).__name__


class Fetcher:
    """
    project (Path): The folder with project.yml. Downloads stay at their `dest` in it, and are used again.
    report (Callable[[str], None]): Told of each download, and of each asset that is left out.
    """

    def __init__(self, project: Path, report: Callable[[str], None]) -> None:
        self.project = project
        self.report = report
        self.lacking: list[str] = []

    def fetch(self, data: Path, extra: bool = False) -> None:
        """Create `data` in one step at the end, or not at all if no asset could be used.

        extra (bool): Also download the assets marked `extra`.
        """
        if not (self.project / "project.yml").is_file():
            raise ValueError(f"There is no project.yml in {self.project.resolve()}. Give its folder with --project.")
        data.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".kanbun-", dir=data.parent) as scratch:
            draft = Path(scratch, "data")
            self._convert_all(self._download_all(extra), draft / "kanbun")
            if draft.exists():
                if self.lacking:
                    (draft / INCOMPLETE).write_text("".join(f"{line}\n" for line in self.lacking), encoding="utf-8")
                draft.rename(data)

    def _leave_out(self, dest: str, reason: str) -> None:
        self.lacking.append(f"Left out {dest}: {reason}")
        self.report(self.lacking[-1])

    def _download_all(self, extra: bool) -> list[str]:
        """One by one, since weasel's own loop stops at some failures and hides others."""
        present = []
        unreachable = set()
        for asset in load_project_config(self.project).get("assets", []):
            dest, url = asset["dest"], asset.get("url")
            path = self.project / dest
            if path.exists():
                present.append(dest)
            elif asset.get("extra") and not extra:
                continue
            elif not url:
                self._leave_out(dest, "it has no url, and no file has been put there")
            elif (host := urlsplit(url).netloc) in unreachable:
                self._leave_out(dest, f"{host} cannot be reached")
            else:
                self.report(f"Downloading {dest}")
                try:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    download_file(url, path)
                    present.append(dest)
                except Exception as error:  # each kind of address has its own errors
                    path.unlink(missing_ok=True)
                    self._leave_out(dest, f"the download failed ({_reason(error)})")
                    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
                        unreachable.add(host)
        return present

    def _convert_all(self, dests: list[str], folder: Path) -> None:
        tests = [dest for dest in dests if Path(dest).stem == "test"]
        for dest in tests:
            self._convert(dest, folder, None)
        paths = [folder / f"{name}.gz" for name in TEST_SETS]
        reserved = None
        if all(path.exists() for path in paths):
            reserved = Overlap(kanbun_of(row) for path in paths for row in rows_of(path))
        for dest in dests:
            if dest not in tests:
                self._convert(dest, folder, reserved)

    def _convert(self, dest: str, folder: Path, reserved: Overlap | None) -> None:
        download = self.project / dest
        try:
            lines = converted(download, reserved)
        except Exception as error:  # a damaged file can fail anywhere in any parser
            self._leave_out(dest, f"it was not converted ({_reason(error)})")
            return
        target = folder / f"{target_of(download)}.gz"
        target.parent.mkdir(parents=True, exist_ok=True)
        with gzip.open(target, "at", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)
