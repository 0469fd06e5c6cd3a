"""What several operators have in common."""

from typing import Any

from ....core.errors import FormatError


class ReportsErrors:
    """It has `run(context)` in place of `execute`, and a FormatError becomes its message."""

    def execute(self: Any, context: Any) -> set[str]:
        try:
            self.run(context)
        except FormatError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class InObjectMode:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")
