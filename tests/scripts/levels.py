#!/usr/bin/env python3
"""Holds rigreel to the facts of the real levels that are kept beside the repository: levels.py BINARY SHARED"""
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

BINARY, SHARED = sys.argv[1], Path(sys.argv[2])
LEVELS, SCRATCH = SHARED / "corpus/levels", tempfile.TemporaryDirectory()
OUT = Path(SCRATCH.name)
UNIT, results = 0.3, []


def run(*words):
    return subprocess.run([BINARY, *map(str, words)], capture_output=True, check=True).stdout


def expect(what, got, wanted):
    flat = lambda value: [part for item in value for part in flat(item)] if isinstance(value, (list, tuple)) else [value]
    same = lambda a, b: a == b if isinstance(b, str) else math.isclose(a, b, abs_tol=2e-3)
    results.append(len(flat(got)) == len(flat(wanted)) and all(map(same, flat(got), flat(wanted))))
    if not results[-1]:
        print(f"FAILED {what}: {got}, wanted {wanted}")


def pose(level, t=0):
    return json.loads(run("pose", level, "--at", t))


def units(level, name, t=0):
    return [x / UNIT for x in next(prop for prop in pose(level, t)["props"] if prop["name"] == name)["position"]]


def imported(level):
    run("import", level, "-o", OUT / "level.json")
    return json.loads((OUT / "level.json").read_text())


def picture(level, t=0):
    return Image.frombytes("RGBA", (160, 120), run("render", level, "--at", t, "--size", "160x120", "-o", "-"))


def faces(model):
    return [[model["vertices"][corner] for corner in face] for mesh in model.get("meshes", []) for face in mesh["faces"]]


def area(model, axis, at):
    """Of the convex faces that lie in one plane."""
    flat = [face for face in faces(model) if all(corner[axis] == at for corner in face)]
    u, v = (axis + 1) % 3, (axis + 2) % 3
    return sum(abs(sum(a[u] * b[v] - a[v] * b[u] for a, b in zip(face, face[1:] + face[:1]))) / 2 for face in flat)


def iterami():
    level = lambda name: LEVELS / f"iterami/{name}.json"
    for name, entities, triangles in [("example", 7, 14), ("test-attach", 7, 14), ("test-draw-range", 5, 10), ("test-perspective", 3, 6)]:
        props = [prop for prop in json.loads(run("check", level(name), "--json"))["summary"]["props"] if prop["triangles"]]
        expect(f"{name}: entities and triangles", [len(props), sum(prop["triangles"] for prop in props)], [entities, triangles])
    expect("the locked floor", units(level("example"), "example-entity-0"), [0, 8, 0])
    for name, start, turned in [("attached-y", [10, 2, -15], [0, 2, -5]), ("attached-z", [25, 2, -15], [15, 12, -15])]:
        expect(name, [units(level("test-attach"), name, t) for t in (0, 0.45)], [start, turned])

    scene = imported(level("test-paths"))
    lines = [model for model in scene["models"].values() if model.get("draw") == "lines"]
    expect("path lines, movers, and entities with the cuboid's faces", [len(lines), sum("path" in prop for prop in scene["props"]),
           sum(bool(faces(model)) for model in scene["models"].values())], [10, 14, 14 + 6])
    mover = next(prop for prop in scene["props"] if prop["name"] == "path-loop-user")
    lap = [key["pos"] for key in mover["path"] if key["t"] >= mover["loopFrom"]]
    expect("a lap", [round(sum(map(math.dist, lap, lap[1:])) / UNIT, 2), mover["path"][-1]["t"] - mover["loopFrom"]], [71.62, 3.65])

    scene, camera = imported(level("test-skybox")), pose(level("test-skybox"))["camera"]
    expect("the skies", [[len(scene["models"][prop["model"]]["vertices"]), prop.get("backdrop", False)] for prop in scene["props"]],
           [[4, False], [20, True], [20, False]])
    expect("the other sky", units(level("test-skybox"), "skybox-unattached"), [0, 10, 0])
    down = math.degrees(math.asin((camera["pos"][1] - camera["look"][1]) / math.dist(camera["pos"], camera["look"])))
    expect("the eye", [[x / UNIT for x in camera["pos"]], down, camera["fov"]], [[0, 7, 10], 20, 90])

    shown = []
    for x, z in [(-12, -12), (12, -12), (12, 12), (-12, 12)]:
        keys = [{"pos": [0, 1.5, 0], "look": [x, 1, z], "fov": 2}]
        (OUT / "range.json").write_text(json.dumps({"set": str(level("test-draw-range").resolve()), "camera": {"keys": keys}}))
        shown.append(picture(OUT / "range.json").getpixel((80, 60))[:3] != (0, 0, 0))
    expect("billboards in range", shown, [True, True, False, False])

    scene = imported(level("test-perspective"))
    points = [[(a + b) / UNIT for a, b in zip(prop["position"], vertex)] for prop in scene["props"] for vertex in scene["models"][prop["model"]]["vertices"]]
    expect("bounds", [list(map(pick, zip(*points))) for pick in (min, max)], [[-1000, -1000, -251], [1000, 1000, 50]])
    expect("the floor's UVs", [max(axis) - min(axis) for axis in zip(*scene["models"]["base"]["uvs"])], [60, 3])


def gg2():
    for name, rows, cells, entities, (x, row), layers in [
            ("gg_debug", 69, 333, 18, (570, 32), 0), ("koth_corinth", 250, 77530, 17, (576, 151), 0), ("ctf_2dfort", 247, 77229, 18, (402, 154), 0),
            ("ctf_eiger", 200, 87420, 16, (1002, 104), 0), ("koth_corinth_parallax", 250, 77530, 46, (576, 151), 3)]:
        scene = imported(LEVELS / f"gg2/{name}.png")
        markers = {marker["name"]: marker["position"] for marker in scene["markers"]}
        expect(f"{name}: cells, entities and layers", [round(area(scene["models"]["walkmask"], 2, 1.5) / UNIT ** 2), len(markers),
               sum(prop["name"].startswith("bg_layer") for prop in scene["props"])], [cells, entities, layers])
        expect(f"{name}: the first red spawn", markers["redspawn"], [x / 20, (rows - row) * UNIT, 0])
        # A marker is at the middle of its box's bottom edge.
        for marker, across, down in {"koth_corinth": [("KothControlPoint", 1797, 666 + 12), ("redteamgate", 720 + 6, 852 + 48)],
                                     "ctf_2dfort": [("redintel", 330 + 1, 690 + 10), ("blueintel", 3096 + 1, 690 + 10)],
                                     "ctf_eiger": [("spawnroom", 924 + 126, 498 + 126)]}.get(name, []):
            expect(f"{name}: {marker}", markers[marker], [across / 20, rows * UNIT - down / 20, 0])
    expect("the background", [round(255 * channel) for channel in scene["world"]["background"]], [0x55, 0x98, 0xE7])


def workadventure():
    for name, entities, distinct, areas, (which, x, y) in [("great-place-to-work", 30, 22, 1, ("Round Mural Clock", 192, 512)),
                                                           ("startup", 129, 65, 6, ("", 64, 224)), ("team-building", 161, 77, 12, ("", 224, 800))]:
        level = LEVELS / f"workadventure/{name}/map.wam"
        scene, report = imported(level), json.loads(run("check", level, "--json"))
        props = [prop for prop in scene["props"] if prop["name"] not in ("floor", "walls")]
        others = {"startup": 3, "team-building": not any(marker["name"].startswith("start") for marker in scene["markers"][:1])}.get(name, 0)
        expect(f"{name}: entities, prefabs, areas and warnings", [len(props), len({prop["model"] for prop in props}), len(scene["markers"]) - others,
               sum(found["severity"] == "warning" for found in report["diagnostics"])], [entities, distinct, areas, 1])
        # A placeholder is one tile, and stands on its bottom edge.
        expect(f"{name}: a position", next(prop for prop in props if prop["name"].startswith(which))["position"], [x / 32 + 0.5, 0, y / 32 + 1])
        if name == "great-place-to-work":
            expect("the default start", scene["markers"][0]["position"], [(1184 + 80) / 32, 0, (1952 + 64) / 32])
        if name == "startup":
            # Beside the `collisions` layer, 13 tiles of others have the property `collides`.
            expect("walls and floor", [area(scene["models"]["walls"], 1, 1.5), round(area(scene["models"]["floor"], 1, 0))], [458 + 13, 45 * 33])


def examples():
    """Those in the four descriptions, as they are printed."""
    def printed(name, start, end):
        text = (SHARED / "specs" / name).read_text()
        (OUT / f"{name}.json").write_text(text[text.index(start):text.index(end) + 2 if end else None])
        return OUT / f"{name}.json"

    windage = printed("windage-level.txt", "{\n  class", "\n}\n")
    refusal = subprocess.run([BINARY, "check", windage], capture_output=True, text=True)
    expect("the Windage example's typo", [refusal.returncode, 'remove each `class="p">`' in refusal.stderr], [1, True])
    windage.write_text(windage.read_text().replace('class="p">', ""))
    return [windage, printed("iterami-level.txt", "{\n", None), printed("gg2-leveldata.txt", "/*", None),
            printed("workadventure-entities.txt", "{\n", "\n}\n")]


iterami()
gg2()
workadventure()
files = [file for pattern in ("iterami/*.json", "gg2/*.png", "workadventure/*/map.*") for file in LEVELS.glob(pattern)]
for level in files + examples():
    expect(f"{level}: a picture", len(picture(level, 4).getcolors(160 * 120)) > 2, True)
print(f"levels: {sum(results)} of {len(results)} facts hold")
sys.exit(not all(results))
