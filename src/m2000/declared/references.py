"""Following a record's relative references on disk, without leaving its folder."""

import os
import stat
from functools import cached_property

from m2000.declared.fields import Place
from m2000.documents.problems import Fault, RefusedError
from m2000.system.files import is_inside


class Surroundings:
    """The folder of one record, and the git repository around it."""

    def __init__(self, record_path: str) -> None:
        self.record_path = record_path
        self.folder = os.path.dirname(record_path) or "."
        self._found: dict[tuple[str, str], str | None] = {}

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
        key = base, place.text
        if key not in self._found:
            name = place.text.replace("\\", "/")
            path = self._follow(base, name, place)
            self._found[key] = path or (self._follow(base, name.partition("#")[0], place) if "#" in name[1:] else None)
        return self._found[key]

    def _follow(self, base: str, name: str, place: Place) -> str | None:
        path, mode = base, 0
        try:
            for step in name.split("/"):
                path = f"{path}/{step}"
                mode = os.lstat(path).st_mode
                if stat.S_ISLNK(mode):
                    if not is_inside(path, base):
                        raise self._refusal(place, "follows a link that leaves the record's folder")
                    mode = os.stat(path).st_mode
        except RefusedError:
            raise
        except (OSError, ValueError):
            return None
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            raise self._refusal(place, "names a device, pipe or socket")
        return path

    def _refusal(self, place: Place, message: str) -> RefusedError:
        fault = Fault(place.location, message, "Copy the content to a regular file beside the record")
        return RefusedError([fault.in_file(self.record_path)])
