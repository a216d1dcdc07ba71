"""The audit: on seeds that the game has not met, are the mechanics behind its passes real?

A false accusation is worse than a miss. So each rule leaves room for hit boxes, grace periods and wrapping slopes,
and accuses only on a share of many occasions.
"""

import random
from collections.abc import Collection, Sequence
from functools import partial
from itertools import cycle

from m2000.system.cores import free_cores, on_core
from m2000.system.pool import worker_pool
from m2000.tasks.checks.judge.audit.collisions import Collisions
from m2000.tasks.checks.judge.audit.eating import Eating
from m2000.tasks.checks.judge.audit.ramps import Ramps
from m2000.tasks.checks.judge.audit.scene import AuditScene, watch
from m2000.tasks.checks.judge.trial import PlaySettings
from m2000.tasks.checks.judgement import Audit, AuditFinding

SEED_COUNT = 12


def draw_seeds(chance: random.Random) -> list[int]:
    """Seeds far from those of the public checks."""
    return chance.sample(range(1_000_000, 2**31 - 1), SEED_COUNT)


def scenes_for(passing: Collection[str]) -> list[AuditScene]:
    """The scenes that a passing check vouches for."""
    scenes = [
        Collisions(("AC6", "AC7", "AC17", "AC21")),
        Collisions(("AC17",), boost=True),
        Collisions(("AC17",), boost=True, challenge_of="AC17"),
        Collisions(("AC21",), challenge_of="AC21"),
        Ramps(("AC10",)),
        Eating(("AC14", "AC15")),
    ]
    return [scene for scene in scenes if any(check in passing for check in scene.vouchers)]


def conclude(scenes: Sequence[AuditScene], passing: Collection[str], seeds: Sequence[int]) -> Audit:
    findings = [
        AuditFinding(
            code=code,
            mechanic=scene.mechanic,
            message=f"{'/'.join(c for c in scene.vouchers if c in passing)} passed, but {scene.setting} {message}",
        )
        for scene in scenes
        for code, message in scene.accusations()
    ]
    sound = {scene.mechanic for scene in scenes} - {finding.mechanic for finding in findings}
    return Audit(passed=not findings, findings=findings, sound=sorted(sound), seeds=list(seeds))


def audit(settings: PlaySettings, passing: Collection[str], seeds: Sequence[int]) -> Audit:
    scenes = scenes_for(passing)
    with worker_pool() as pool:
        watched = pool.map(partial(_watch_at, settings, seeds), reversed(scenes), cycle(free_cores()))
        return conclude(list(watched)[::-1], passing, seeds)


def _watch_at(settings: PlaySettings, seeds: Sequence[int], scene: AuditScene, core: int) -> AuditScene:
    with on_core(core):
        return watch(scene, settings.connector("audit"), seeds)
