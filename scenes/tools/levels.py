"""The art of the example levels: textures, meshes, a sound, a Gang Garrison 2 map, and a Tiled map with its sprites."""
import io
import json
import struct
import wave
import zlib
from math import cos, exp, hypot, pi, sin

from kit import Image, noise, rgb, shade


def image(width, height, colour, grain=0.0):
    made = Image(width, height)
    made.paint(0, 0, width, height, colour, grain)
    return made


def bricks(base, x, y, wide=8, tall=4):
    column, across = divmod(x + y // tall % 2 * wide // 2, wide)
    return shade(base, 0.72 if across == 0 or y % tall == 0 else 0.9 + 0.2 * noise(column, y // tall))


def lathe(profile, sides, turn=0.0):
    """An OBJ of rings, each a radius and a height, from the bottom up."""
    angles = [2 * pi * (side + turn) / sides for side in range(sides)]
    lines = [f"v {r * sin(a):.3f} {y} {r * cos(a):.3f}" for r, y in profile for a in angles]
    for first in range(1, sides * (len(profile) - 1), sides):
        lines += [f"f {first + i} {first + (i + 1) % sides} {first + sides + (i + 1) % sides} {first + sides + i}" for i in range(sides)]
    top = sides * (len(profile) - 1)
    caps = [range(sides, 0, -1), range(top + 1, top + sides + 1)]
    return "\n".join(lines + ["f " + " ".join(map(str, cap)) for cap in caps]) + "\n"


def crackle():
    out, rate, level = io.BytesIO(), 8000, 0.0
    samples = bytearray()
    for n in range(rate * 3 // 2):
        level = max(level * exp(-1 / 25), 0.9 * noise(n, 1) if noise(n, 2) < 0.0025 else 0)
        samples.append(round(128 + 110 * (0.03 + level) * (2 * noise(n, 3) - 1)))
    with wave.open(out, "wb") as file:
        file.setparams((1, 1, rate, 0, "NONE", ""))
        file.writeframes(samples)
    return out.getvalue()


def mine():
    """A side view of a hill with a shed on it. One pixel of the picture is one cell of the walkmask."""
    width, height = 96, 40
    ground = lambda x: 32 - max(0, min(6, (x - 26) // 2)) + max(0, min(3, (x - 70) // 3))
    is_roof = lambda x, y: 44 <= x < 62 and y in (14, 15)
    is_solid = lambda x, y: y >= ground(x) or is_roof(x, y) or (x < 2 or x >= width - 2) and y > 20

    def art(x, y):
        if is_roof(x, y):
            return shade(rgb("b04c38"), 1 - 0.12 * (x % 2))
        if is_solid(x, y):
            return rgb("6aa848") if y == ground(x) else shade(rgb("8a6844"), 0.85 + 0.25 * noise(x, y))
        if 45 <= x < 61 and y > 15:
            return rgb("ffe090") if x % 8 in (0, 1, 2) and y in (19, 20) else shade(rgb("c09858"), 1 - 0.15 * (x % 3 == 0))
        if y > 24 - 4 * sin(x / 9) - 2 * sin(x / 3.7):
            return rgb("6c9c98")
        return (150 + 3 * y, 205 + y, 255)

    cells = "".join("01"[is_solid(x, y)] for y in range(height) for x in range(width))
    mask = "".join(chr(32 + int(cells[i:i + 6].ljust(6, "0"), 2)) for i in range(0, len(cells), 6))
    entities = ("[{type:meta,background:96cdff},{type:redspawn,x:105,y:150},{type:bluespawn,x:510,y:130},"
                "{type:KothControlPoint,x:318,y:144}]")
    data = f"{{ENTITIES}}\n{entities}\n{{END ENTITIES}}\n{{WALKMASK}}\n{width}\n{height}\n{mask}\n{{END WALKMASK}}"
    body = b"zTXt" + b"Gang Garrison 2 Level Data\0\0" + zlib.compress(data.encode(), 9)
    png = image(width, height, art).png()
    return png[:-12] + struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) + png[-12:]


def tiles():
    """Boards, a carpet, and a wall."""
    made = Image(96, 32)
    made.paint(0, 0, 32, 32, lambda x, y: bricks(rgb("d0a870"), x, y, 32, 8), 0.02)
    made.paint(32, 0, 32, 32, lambda x, y: rgb("a84848") if (x // 4 + y // 4) % 4 else rgb("d8b078"), 0.03)
    made.paint(64, 0, 32, 32, lambda x, y: bricks(rgb("a0b4c4"), x, y, 16, 8), 0.02)
    return made


def office():
    plan = ["############", "#......#...#", "#......#...#", "#..........#", "#..~~~.....#", "#..~~~.....#", "#s.........#", "............"]
    layer = lambda name, number: {"name": name, "type": "tilelayer", "width": 12, "height": 8, "data": [number(c) for c in "".join(plan)]}
    tileset = {"firstgid": 1, "name": "tiles", "image": "art/tiles.png", "tilewidth": 32, "tileheight": 32, "imagewidth": 96,
               "imageheight": 32, "columns": 3, "tilecount": 3,
               "tiles": [{"id": 2, "properties": [{"name": "collides", "type": "bool", "value": True}]}]}
    layers = [layer("start", lambda c: int(c == "s")), layer("floor", lambda c: 1 + (c == "~")), layer("walls", lambda c: 3 * (c == "#")),
              {"name": "floorLayer", "type": "objectgroup", "objects": []}]
    return {"type": "map", "orientation": "orthogonal", "width": 12, "height": 8, "tilewidth": 32, "tileheight": 32,
            "tilesets": [tileset], "layers": layers}


def plant(x, y):
    if y >= 44:
        return shade(rgb("c06840"), 1.1 - 0.012 * x) if abs(x - 15.5) < 10 - (y - 44) / 5 else None
    if any(hypot(x - a, y - b) < r for a, b, r in ((16, 12, 9), (8, 24, 8), (23, 25, 8), (16, 31, 8))):
        return shade(rgb("48a050"), 0.75 + 0.4 * noise(x // 3, y // 3))
    return rgb("5a4028") if abs(x - 15.5) < 2 and y > 30 else None


def desk(x, y):
    if y < 16:
        return (rgb("78d0e8") if 24 <= x < 40 and 2 <= y < 12 else rgb("303440")) if 22 <= x < 42 and y < 14 or 29 <= x < 35 else None
    return shade(rgb("9a6a3c"), 1.15 if y < 19 else 0.9) if y < 23 or x < 4 or x >= 60 else None


def chair(colour):
    return lambda x, y: (shade(colour, 1.1 if y < 17 else 0.85) if 6 <= x < 26 and y < 21 else
                         rgb("40404a") if y >= 21 and x in (7, 8, 23, 24) else None)


def write(scenes):
    half = 2 ** -0.5
    files = {
        "iterami/textures/flagstones.png": image(16, 16, lambda x, y: bricks((235, 235, 235), x, y, 8, 8), 0.03).png(),
        "iterami/textures/bricks.png": image(16, 16, lambda x, y: bricks((245, 245, 245), x, y), 0.03).png(),
        "windage/meshes/pillar.obj": lathe([(0.5, 0), (0.5, 0.3), (0.33, 0.4), (0.28, 3.2), (0.48, 3.4), (0.48, 3.6)], 8).encode(),
        "windage/meshes/brazier.obj": lathe([(0.22, 0), (0.06, 0.12), (0.06, 0.7), (0.32, 0.95), (0.3, 1.0)], 6).encode(),
        "windage/meshes/slab.obj": lathe([(half, 0), (half, 0.04)], 4, 0.5).encode(),
        "windage/sounds/crackle.wav": crackle(),
        "gg2/koth_shed.png": mine(),
        "workadventure/art/tiles.png": tiles().png(),
        "workadventure/art/plant.png": image(32, 64, plant).png(),
        "workadventure/art/desk.png": image(64, 44, desk).png(),
        "workadventure/art/chair-blue.png": image(32, 32, chair(rgb("4878c8"))).png(),
        "workadventure/art/chair-red.png": image(32, 32, chair(rgb("d05848"))).png(),
        "workadventure/office.tmj": json.dumps(office()).encode() + b"\n",
    }
    for name, contents in files.items():
        (scenes / name).parent.mkdir(parents=True, exist_ok=True)
        (scenes / name).write_bytes(contents)
