"""Small helpers for the scene generators: a paintable image, a mesh builder and a JSON writer."""
import base64
import json
import math
import struct
import zlib


def noise(x, y, seed=0):
    """A fixed pseudo-random number in 0..1 for each pair of integers."""
    n = (x * 374761393 + y * 668265263 + seed * 2246822519) & 0xFFFFFFFF
    n = ((n ^ n >> 13) * 1274126177) & 0xFFFFFFFF
    return ((n ^ n >> 16) & 0xFFFF) / 65536


def shade(colour, factor):
    return tuple(max(0, min(255, round(channel * factor))) for channel in colour)


def rgb(code):
    return tuple(bytes.fromhex(code))


class Image:
    """RGBA pixels, with (0, 0) at the top left."""

    def __init__(self, width, height):
        self.width, self.height = width, height
        self.rows = [[(0, 0, 0, 255)] * width for _ in range(height)]

    def paint(self, x, y, width, height, colour, grain=0.0):
        """Fills a rectangle. `colour` may be a function of the position within it, and None leaves a hole."""
        for j in range(height):
            for i in range(width):
                base = colour(i, j) if callable(colour) else colour
                speckle = 1 + grain * (int(noise(x + i, y + j) * 3) - 1)
                self.rows[y + j][x + i] = (*shade(base, speckle), 255) if base else (0, 0, 0, 0)

    def stamp(self, x, y, art, colours):
        """Draws rows of letters. A letter that is not in `colours` leaves its pixel alone."""
        for j, row in enumerate(art):
            for i, letter in enumerate(row):
                if letter in colours:
                    self.rows[y + j][x + i] = (*colours[letter], 255)

    def uv(self, x, y):
        return [x / self.width, 1 - y / self.height]

    def png(self):
        def chunk(kind, data):
            return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

        raw = b"".join(b"\0" + bytes(channel for pixel in row for channel in pixel) for row in self.rows)
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(raw, 9)) + chunk(b"IEND", b"")

    def data_url(self):
        return "data:image/png;base64," + base64.b64encode(self.png()).decode()


class Mesh:
    """Gathers faces, sharing the vertices that have the same position and weights."""

    def __init__(self):
        self.indices, self.faces, self.uvs, self.colours = {}, [], [], []

    def vertex(self, position, weights=None):
        key = tuple(round(x, 4) + 0.0 for x in position), tuple((weights or {}).items())
        return self.indices.setdefault(key, len(self.indices))

    def face(self, corners, uvs=None, colour=None):
        self.faces.append(corners)
        self.uvs.append(uvs)
        self.colours.append(colour)

    def model(self, **fields):
        model = {**fields, "vertices": [list(position) for position, _ in self.indices], "faces": self.faces}
        for name, values in (("faceUvs", self.uvs), ("faceColors", self.colours)):
            if any(values):
                model[name] = values
        return model

    def weights(self):
        return [dict(weights) for _, weights in self.indices]


def ring(sides, index):
    """Sine and cosine of a corner of a ring whose seam is at the back, and which has a flat side in front."""
    angle = 2 * math.pi * (index - 0.5) / sides + math.pi
    return math.sin(angle), math.cos(angle)


def to_json(value, indent=""):
    """JSON with as much on each line as fits."""
    if isinstance(value, float):
        return f"{round(value, 4) + 0.0:g}"
    if not isinstance(value, (dict, list, tuple)):
        return json.dumps(value)
    inner = indent + "  "
    if isinstance(value, dict):
        opening, closing, items = "{", "}", [f'"{key}": {to_json(item, inner)}' for key, item in value.items()]
    else:
        opening, closing, items = "[", "]", [to_json(item, inner) for item in value]
    if len(line := opening + ", ".join(items) + closing) <= 90 and "\n" not in line:
        return line
    lines = []
    for item in items:
        if lines and opening == "[" and "\n" not in item + lines[-1] and len(inner + lines[-1] + item) < 150:
            lines[-1] += ", " + item
        else:
            lines.append(item)
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"
