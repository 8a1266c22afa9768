"""Builds a model from coloured faces."""
from __future__ import annotations

from collections.abc import Callable

from .space import Vec


def shaded(colour: str, factor: float) -> str:
    return "#" + bytes(min(255, round(channel * factor)) for channel in bytes.fromhex(colour[1:])).hex()


class Shape:
    def __init__(self) -> None:
        self.vertices: list[Vec] = []
        self.meshes: dict[str, list[tuple[list[int], str]]] = {}

    def vertex(self, point: Vec) -> int:
        self.vertices.append(point)
        return len(self.vertices) - 1

    def face(self, corners: list[int], mesh: str, colour: str) -> None:
        self.meshes.setdefault(mesh, []).append((corners, colour))

    def loft(self, rings: list[list[Vec]], paint: Callable[[int, int], tuple[str, str]]) -> list[list[int]]:
        """Joins rings that are listed from the top and run from +Z toward +X. `paint` gives each band's and side's mesh and colour."""
        loops = [[self.vertex(point) for point in ring] for ring in rings]
        for band, lower in enumerate(loops[1:]):
            upper = loops[band]
            for side in range(len(upper)):
                after = (side + 1) % len(upper)
                corners = [upper[side], lower[side], lower[after], upper[after]]
                # The two halves are split into triangles as mirror images.
                self.face(corners if 2 * side < len(upper) else corners[1:] + corners[:1], *paint(band, side))
        return loops

    def model(self, fields: dict[str, dict[str, object]] | None = None) -> dict[str, object]:
        """`fields` are more of each mesh's own."""
        meshes = [{"name": name, **(fields or {}).get(name, {}), "faces": [face[0] for face in faces], "faceColors": [face[1] for face in faces]}
                  for name, faces in self.meshes.items()]
        return {"vertices": self.vertices, "meshes": meshes}
