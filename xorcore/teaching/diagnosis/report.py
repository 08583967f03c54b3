"""The result of a diagnosis: its findings and its fix."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ...formatting import format_count, format_loss

TITLES = {
    "not_separable": "No hidden layer",
    "linear_network": "Every hidden unit is linear",
    "odd_network": "Opposite inputs need biases",
    "wrong_slope": "The derivative is wrong",
    "no_bias": "No biases",
    "target_out_of_range": "A target is out of range",
    "contradictory_rows": "The table contradicts itself",
    "too_small": "The network is too small",
    "identical_units": "Hidden units are copies of each other",
    "dead_units": "Units are dead",
    "saturated": "Units are saturated",
    "start_too_small": "The initial weights are too small",
    "vanishing_gradient": "The gradient vanishes",
    "rate_too_high": "The learning rate is too high",
    "rate_too_low": "The learning rate is too low",
    "too_few_epochs": "It needs more epochs",
    "local_minimum": "Stuck in a local minimum",
    "overfitting": "The network is overfitting",
    "unknown": "No clear cause",
}
FIX_NOTES = {
    "solved": "Solved in {epochs} when tried.",
    "overfitted": "It met the goal in {epochs} when tried, but did much worse on the test set.",
    "lower_error": "E fell to {error} in {epochs} when tried, which is still short of the goal.",
}


@dataclass
class Finding:
    name: str
    explanation: str
    evidence: str
    proved: bool = False  # True if no weights can meet the goal, and false if the cause was only observed.
    # Each is [layer, unit], counted from 0. Layer 0 is the inputs.
    units: list[list[int]] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # Indices into the table.
    title: str = ""  # Defaults to `TITLES[name]`.

    def __post_init__(self) -> None:
        self.title = self.title or TITLES[self.name]

    def add_evidence(self, sentence: str) -> Finding:
        """Return a copy with `sentence` appended to its evidence."""
        return replace(self, evidence=f"{self.evidence} {sentence}")

    @property
    def heading(self) -> str:
        if isinstance(self, UnexplainedFinding):
            return self.title
        return f"{self.title} (proved)" if self.proved else f"{self.title} (observed)"


class UnexplainedFinding(Finding):
    """The finding that no cause was identified, which is neither proved nor observed."""


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]  # The main cause is first.
    searching: bool = False
    early: bool = False  # Whether the run was still training.
    fix: dict[str, Any] | None = None  # Edits to the settings. A value of None restores the default.
    fix_text: str | None = None
    fix_epochs: int | None = None
    fix_outcome: str | None = None  # "solved", "overfitted", or "lower_error" if the goal was not met.
    fix_error: float | None = None
    searched: bool = True  # Whether any fixes are tried.

    @property
    def cause(self) -> str:
        return self.findings[0].name

    @property
    def also(self) -> list[str]:
        return [finding.name for finding in self.findings[1:]]

    @property
    def fix_possible(self) -> bool:
        return not any(finding.proved and finding.name == "contradictory_rows" for finding in self.findings)

    @property
    def fix_note(self) -> str:
        """A sentence on how the fix performed, or on why there is none."""
        if self.fix_epochs is not None:
            note = FIX_NOTES[self.fix_outcome or ""]
            return note.format(
                epochs=format_count(self.fix_epochs, "epoch"), error=format_loss(self.fix_error or 0)
            )
        if self.cause == "overfitting":
            return "Try L2 regularisation, fewer hidden units, fewer epochs or more rows."
        if not self.searched:
            return "No fix has been tried."
        if self.searching:
            return "Trying fixes…"
        if not self.fix_possible:
            return "No setting can solve this. Correct or remove the rows that disagree."
        return "No fix was found in a short search. One may still exist."

    @property
    def message(self) -> str:
        prefix = ["Still training, but it looks stuck."] if self.early else []
        fix = [f"Fix: {self.fix_text}."] if self.fix_text else []
        causes = [f"{finding.heading}. {finding.explanation} {finding.evidence}" for finding in self.findings]
        return " ".join([*prefix, *causes, *fix, self.fix_note])

    def as_json(self) -> dict[str, Any]:
        derived = ("cause", "also", "message", "fix_possible", "fix_note")
        return {name: getattr(self, name) for name in derived} | asdict(self)
