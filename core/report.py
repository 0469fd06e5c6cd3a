"""What an import, an export or a check has to tell the user."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, SupportsIndex

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Finding:
    """An error is something that the game rejects or gets wrong; a warning, something it may."""

    severity: Severity
    message: str
    place: str = ""
    remedy: str = ""
    subject: str = ""
    """The name, in the file, of the node, bone or material at fault, so that it can be selected."""
    missing_texture: str = ""
    """The name of the texture, if the fault is that it was not found."""

    def __str__(self) -> str:
        text = f"{self.place}: {self.message}" if self.place else self.message
        return f"{text.rstrip('.')}. {self.remedy}" if self.remedy else text


@dataclass
class Report:
    """Findings in the order that they came up, each once."""

    _findings: dict[Finding, None] = field(default_factory=dict)
    written: list[Path] = field(default_factory=list)
    """The files that an export wrote."""

    @property
    def findings(self) -> list[Finding]:
        return list(self._findings)

    @property
    def warnings(self) -> list[str]:
        return [str(finding) for finding in self._findings if finding.severity != "note"]

    def add(self, *findings: Finding) -> None:
        self._findings.update(dict.fromkeys(findings))

    def warn(self, message: str, subject: str = "") -> None:
        self.add(Finding("warning", message, subject=subject))

    def note(self, message: str, subject: str = "") -> None:
        self.add(Finding("note", message, subject=subject))


def errors_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda each: ("error", "warning", "note").index(each.severity))


def counted(count: SupportsIndex, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"
