#!/usr/bin/env python3
"""Writes walk.json, tentacle.json, parts/, short/assets/, the levels' art and src/builtin. Needs Python 3.9 and nothing else."""
import sys
from math import cos, pi
from pathlib import Path

sys.dont_write_bytecode = True
import corridor  # noqa: E402
import figure  # noqa: E402
import gait  # noqa: E402
import humanoid  # noqa: E402
import levels  # noqa: E402
import short  # noqa: E402
from builtin.write import write_clips, write_models  # noqa: E402
from kit import Mesh, ring, to_json  # noqa: E402

SCENES = Path(__file__).resolve().parent.parent


def save(name, document):
    (SCENES / name).write_text(to_json(document) + "\n")


def walk(model, skeleton, texture):
    duration, start, fog = 6 * gait.CYCLE, -3.9, "#2b4147"
    path = [{"t": 0, "pos": [0, 0, start]}, {"t": duration, "pos": [0, 0, start + gait.SPEED * duration]}]
    keys = [{"t": 0, "pos": [-0.5, 1.5, -0.2], "look": "watchman"},
            {"t": duration / 2, "pos": [-1.1, 1.2, 2.2]},
            {"t": duration, "pos": [-1.25, 1.1, 5.7], "fov": 58}]
    return {"format": 1, "duration": duration,
            "world": {"background": fog, "ambient": 0.62, "sun": [-0.35, 0.6, 0.75], "fog": [fog, 2, 11]},
            "camera": {"fov": 52, "size": [640, 480], "ease": "linear", "keys": keys},
            "actors": [{"name": "watchman", "path": path, "model": model, "skeleton": skeleton,
                        "animation": gait.motion(), "texture": texture.data_url()}],
            "props": corridor.props() + [{**corridor.shadow(), "path": path}]}


def tentacle():
    """No weights and no camera keys: both are automatic."""
    mesh, rings, sides, bones, height = Mesh(), 18, 8, 6, 2.4
    radius = lambda r: 0.3 * (1 - r / rings) ** 0.8 + 0.015
    loops = [[mesh.vertex((radius(r) * ring(sides, i)[0], height * r / rings, radius(r) * ring(sides, i)[1]))
              for i in range(sides)] for r in range(rings + 1)]
    for r in range(rings):
        for i in range(sides):
            colour = ("#ffd0c0" if r % 2 else "#e08898") if i in (3, 4, 5) else "#9448a8"
            mesh.face([loops[r][i], loops[r][(i + 1) % sides], loops[r + 1][(i + 1) % sides], loops[r + 1][i]], colour=colour)
    mesh.face(loops[-1], colour="#9448a8")
    chain = [{"name": f"link{i}", "parent": f"link{i - 1}" if i else None, "head": [0, height * i / bones, 0]} for i in range(bones)]
    swing = lambda i, key, lag: round((8 + 4 * i) * cos(2 * pi * (key / 12 - i / 7 - lag)), 1)
    tracks = {f"link{i}": [{"t": key / 4, "rot": [swing(i, key, 0.25) / 2, 0, swing(i, key, 0)]} for key in range(13)]
              for i in range(1, bones)}
    pool = Mesh()
    pool.face([pool.vertex((1.1 * ring(12, i)[0], 0, 1.1 * ring(12, i)[1])) for i in range(12)])
    return {"format": 1, "world": {"background": "#101828"},
            "actors": [{"name": "tentacle", "model": mesh.model(), "skeleton": {"bones": chain},
                        "animation": {"ease": "linear", "tracks": tracks}}],
            "props": [{"name": "pool", "model": pool.model(color="#1c5060")}]}


def main():
    texture = figure.texture()
    body = figure.mesh(texture)
    model, skeleton = body.model(name="watchman"), {"bones": figure.bones(), "weights": body.weights()}
    save("walk.json", walk(model, skeleton, texture))
    save("tentacle.json", tentacle())
    save("parts/model.json", model)
    save("parts/skeleton.json", skeleton)
    save("parts/motion.json", gait.motion())
    (SCENES / "parts/texture.png").write_bytes(texture.png())
    save("../src/builtin/humanoid.json", humanoid.actor())
    (SCENES / "../src/builtin/regions.png").write_bytes(humanoid.regions().png())
    write_models(to_json)
    write_clips()
    short.write(SCENES / "short/assets")
    levels.write(SCENES)


if __name__ == "__main__":
    main()
