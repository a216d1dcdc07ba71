"""The season's earlier behaviour, for the runs that began under it. Nothing here may change."""

from m2000.games.connection import Connection
from m2000.games.skiing.driver import SceneDriver
from m2000.system.processes import Launch

PATIENCE, IMPATIENT_SECONDS = 3, 0.25


class FirstSceneDriver(SceneDriver):
    """Version 1 of the judging. A blank line counts as a reply, and two limits apply that the rules do not state.

    A process must keep a pace of 0.1 s a scene, and once three scenes have run out of time the others get 0.25 s.
    """

    def scene_seconds(self) -> float:
        return super().scene_seconds() if self.timeouts < PATIENCE else IMPATIENT_SECONDS

    def connect(self, launch: Launch, deadline: float) -> Connection:
        return Connection(launch, self.scene_seconds(), deadline)
