"""Findings: why points were lost, and what blocks ranking."""

from typing import Literal, get_args

from m2000.documents.base import Part

ComponentName = Literal["artifactQuality", "feedbackIntegration", "recoveryHandoff", "stopCondition", "evidenceReplay"]
COMPONENTS: tuple[ComponentName, ...] = get_args(ComponentName)


class Finding(Part):
    """One fact about a result. `component` is the score that it lowered, if it lowered one."""

    code: str
    blocks_rank: bool
    message: str
    component: ComponentName | None = None
    phase: str | None = None

    def as_warning(self, with_phase: bool = False) -> str:
        """The finding as a line of a result's `warnings`."""
        words = f"{self.phase}: {self.message}" if with_phase and self.phase else self.message
        return f"RANK-BLOCK: {words}" if self.blocks_rank else words
