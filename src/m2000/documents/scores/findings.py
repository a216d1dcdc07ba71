"""Findings: why points were lost, and what blocks ranking."""

from typing import Literal

from m2000.documents.base import Part

ComponentName = Literal["artifactQuality", "feedbackIntegration", "recoveryHandoff", "stopCondition", "evidenceReplay"]


class Finding(Part):
    """One fact about a result. `component` is the score that it lowered, if it lowered one."""

    code: str
    blocks_rank: bool
    message: str
    component: ComponentName | None = None
    phase: str | None = None
