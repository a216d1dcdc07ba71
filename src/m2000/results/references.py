"""Following a record's relative references on disk, without leaving its folder."""

import os
import stat
from functools import cached_property

from m2000.contracts.problems import Fault, RefusedError
from m2000.scoring.declared.fields import Place


class Surroundings:
    """The folder of one record, and the git repository around it."""

    def __init__(self, record_path: str) -> None:
        self.record_path = record_path
        self.folder = os.path.dirname(record_path) or "."

    @cached_property
    def repository(self) -> str | None:
        folder = os.path.realpath(self.folder)
        while not os.path.lexists(os.path.join(folder, ".git")):
            folder, name = os.path.split(folder)
            if not name:
                return None
        return folder

    def beside(self, place: Place) -> str | None:
        return self._under(self.folder, place)

    def anywhere(self, place: Place) -> str | None:
        return self.beside(place) or (self.repository and self._under(self.repository, place))

    def _under(self, base: str, place: Place) -> str | None:
        """The path that `place` names under `base`, if it exists. A `#fragment` may follow the name."""
        name = place.text.replace("\\", "/")
        for candidate in dict.fromkeys((name, name.partition("#")[0] or name)):
            path = f"{base}/{candidate}"
            try:
                mode = os.lstat(path).st_mode
            except (OSError, ValueError):
                continue
            if stat.S_ISLNK(mode) or "/" in candidate:
                if not is_inside(path, base):
                    raise self._refusal(place, "follows a link that leaves the record's folder")
                if not os.path.exists(path):
                    continue
                mode = os.stat(path).st_mode
            if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
                raise self._refusal(place, "names a device, pipe or socket")
            return path
        return None

    def _refusal(self, place: Place, message: str) -> RefusedError:
        fault = Fault(place.location, message, "Copy the content to a regular file beside the record")
        return RefusedError([fault.in_file(self.record_path)])


def is_inside(path: str | os.PathLike[str], folder: str | os.PathLike[str]) -> bool:
    """Whether `path` lies in `folder` once links are followed."""
    return (os.path.realpath(path) + "/").startswith(os.path.realpath(folder).rstrip("/") + "/")
