"""The visible models of a map."""

from ....context import Context
from ....scene import Node, Scene


class Models:
    def __init__(self, scene: Scene, context: Context) -> None: ...

    def parts(self, name: str, txd: str) -> list[Node]:
        return []

    def report(self) -> None: ...
