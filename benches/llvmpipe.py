#!/usr/bin/env python3
"""Compares rigreel's frames a second with those of llvmpipe, Mesa's software OpenGL, on the scenes of scenes.py.

It prints a Markdown table. It needs Linux, the Python packages numpy, pillow and moderngl, and Mesa's EGL
(libegl1 and libgl1-mesa-dri on Debian). Both sides use every core that this process may use, so `taskset` limits them alike.

The method favours llvmpipe:

- rigreel is timed as a whole process, which starts, loads the scene, poses it, draws it and writes raw frames to /dev/null.
- llvmpipe is timed only on drawing and reading back. Its meshes and poses come from `rigreel export`, and every frame's
  matrices are worked out beforehand. Each shader does only what its mesh needs, and is compiled before the clock starts.
- llvmpipe runs once on its own threads, and once as one single-threaded process for each core. The faster of the two counts.

The two sides take turns, and each one's best turn counts. To show that they do the same work, the middle frame of each film
is compared, and the run fails if the pictures differ by more than a little.
"""

import argparse
import ctypes.util
import io
import json
import math
import multiprocessing
import os
import struct
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing.synchronize import Barrier
from pathlib import Path
from typing import Any

from common import executable, print_header, print_row, run, seconds

import scenes

try:
    import moderngl
    import numpy as np
    from numpy.typing import NDArray
    from PIL import Image, ImageColor
except ModuleNotFoundError as error:
    sys.exit(f"this benchmark needs the Python package {error.name}; see benches/README.md")

Json = dict[str, Any]
Array = NDArray[Any]

# A pixel differs if a channel is off by more than this, out of 255.
CHANNEL_TOLERANCE = 8
MOST_PIXELS_DIFFERING = 0.01

GLTF_COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
GLTF_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
GLTF_REPEAT = 10497
GLTF_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}

VERTEX_SHADER = """
uniform mat3x4 to_camera[MATRICES];
in vec3 POSITION;
in vec2 TEXCOORD_0;
in vec3 COLOR_0;
in vec4 JOINTS_0;
in vec4 WEIGHTS_0;
out vec3 in_camera;
out vec2 uv;
flat out vec3 face_colour;

void main() {
    vec4 at_rest = vec4(POSITION, 1.0);
#if INFLUENCES == 0
    in_camera = at_rest * to_camera[0];
#else
    in_camera = vec3(0.0);
    for (int slot = 0; slot < INFLUENCES; slot++) {
        in_camera += WEIGHTS_0[slot] * (at_rest * to_camera[int(JOINTS_0[slot])]);
    }
#endif
    float depth = -in_camera.z;
    vec2 projected = FOCAL * in_camera.xy;
    if (depth >= NEAR) {
        vec2 pixel = floor(HALF_SIZE * (projected / depth + 1.0) + 0.5);
        projected = (pixel / HALF_SIZE - 1.0) * depth;
    }
    gl_Position = vec4(projected, depth - 2.0 * NEAR, depth);
#if HAS_TEXTURE
    uv = TEXCOORD_0;
#endif
#if HAS_COLOURS
    face_colour = COLOR_0;
#endif
}
"""

FRAGMENT_SHADER = """
uniform sampler2D image;
uniform vec3 sun;
in vec3 in_camera;
in vec2 uv;
flat in vec3 face_colour;
out vec4 pixel;

void main() {
    vec3 normal = normalize(cross(dFdx(in_camera), dFdy(in_camera)));
    vec3 colour = BASE_COLOUR * (AMBIENT + (1.0 - AMBIENT) * max(0.0, dot(normal, sun)));
#if HAS_COLOURS
    colour *= face_colour;
#endif
#if HAS_TEXTURE
    vec4 texel = texture(image, uv);
#if HAS_HOLES
    if (texel.a < 0.5) discard;
#endif
    colour *= texel.rgb;
#endif
    float fog = clamp((-in_camera.z - FOG_START) / (FOG_END - FOG_START), 0.0, 1.0);
    pixel = vec4(mix(colour, FOG_COLOUR, fog), 1.0);
}
"""


class Glb:
    """A file from `rigreel export`, whose accessors are tightly packed and whose animation is linear."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        (json_length,) = struct.unpack_from("<I", data, 12)
        self.json: Json = json.loads(data[20 : 20 + json_length])
        self.buffer = data[28 + json_length :]

    def view(self, index: int) -> bytes:
        view = self.json["bufferViews"][index]
        return self.buffer[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]

    def accessor(self, index: int) -> Array:
        accessor = self.json["accessors"][index]
        values = np.frombuffer(self.view(accessor["bufferView"]), GLTF_COMPONENTS[accessor["componentType"]])
        return values.reshape(accessor["count"], GLTF_WIDTHS[accessor["type"]])

    def node_to_world(self, times: Array) -> dict[int, Array]:
        """For each node, a 4x4 matrix at each of the times."""
        nodes = self.json["nodes"]
        transforms = [{path: np.array([node.get(path, rest)], float) for path, rest in GLTF_REST.items()} for node in nodes]
        animation = self.json["animations"][0]
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            key_times = self.accessor(sampler["input"])[:, 0]
            curves = [np.interp(times, key_times, values) for values in self.accessor(sampler["output"]).T]
            transforms[channel["target"]["node"]][channel["target"]["path"]] = np.stack(curves, axis=1)

        to_world: dict[int, Array] = {}
        identity = np.tile(np.eye(4), (len(times), 1, 1))
        pending = [(root, identity) for root in self.json["scenes"][0]["nodes"]]
        while pending:
            index, parent_to_world = pending.pop()
            to_world[index] = parent_to_world @ compose(len(times), **transforms[index])
            pending += [(child, to_world[index]) for child in nodes[index].get("children", [])]
        return to_world


def compose(count: int, translation: Array, rotation: Array, scale: Array) -> Array:
    """`count` matrices T R S. Each argument has one row for each matrix, or one row for all."""
    x, y, z, w = (rotation / np.linalg.norm(rotation, axis=1, keepdims=True)).T
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    matrices = np.tile(np.eye(4), (count, 1, 1))
    matrices[:, :3, :3] = np.transpose(rows, (2, 0, 1)) * scale[:, np.newaxis, :]
    matrices[:, :3, 3] = translation
    return matrices


def to_srgb(linear: Array) -> Array:
    """glTF stores colours as linear values, and rigreel shades sRGB ones."""
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def css_colour(text: str) -> list[float]:
    return [channel / 255 for channel in ImageColor.getrgb(text)]


def glsl(value: float | list[float]) -> str:
    return f"vec{len(value)}({', '.join(map(str, value))})" if isinstance(value, list) else str(value)


class BakedFilm:
    """All that llvmpipe needs to draw each frame of a scene, with nothing left to pose."""

    def __init__(self, scene: Json, glb: Glb) -> None:
        self.glb = glb
        self.width: int = scene["camera"]["size"][0]
        self.height: int = scene["camera"]["size"][1]
        self.frames: int = round(scene["duration"] * scene["fps"])
        nodes = glb.json["nodes"]
        to_world = glb.node_to_world(np.arange(self.frames) / scene["fps"])
        camera = next(index for index, node in enumerate(nodes) if "camera" in node)
        world_to_camera = np.linalg.inv(to_world[camera])

        # Each instance is a mesh's index and, for each frame, the top three rows of its matrices to camera space.
        self.instances: list[tuple[int, Array]] = []
        for index, node in enumerate(nodes):
            if "mesh" not in node:
                continue
            if "skin" in node:
                skin = glb.json["skins"][node["skin"]]
                inverse_binds = glb.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
                mesh_to_world = np.stack([to_world[joint] for joint in skin["joints"]], axis=1) @ inverse_binds
            else:
                mesh_to_world = to_world[index][:, np.newaxis]
            mesh_to_camera = world_to_camera[:, np.newaxis] @ mesh_to_world
            self.instances.append((node["mesh"], np.ascontiguousarray(mesh_to_camera[:, :, :3], np.float32)))

        world = scene["world"]
        sun = np.array(world["sun"]) / np.linalg.norm(world["sun"])
        self.sun_in_camera = (world_to_camera[:, :3, :3] @ sun).astype(np.float32)
        self.background = css_colour(world["background"])
        lens = glb.json["cameras"][0]["perspective"]
        focal = 1 / math.tan(lens["yfov"] / 2)
        self.shader_constants: Json = {
            "FOCAL": [focal / lens["aspectRatio"], focal],
            "NEAR": lens["znear"],
            "HALF_SIZE": [self.width / 2, self.height / 2],
            "AMBIENT": world["ambient"],
            "FOG_COLOUR": css_colour(world["fog"][0]),
            "FOG_START": float(world["fog"][1]),
            "FOG_END": float(world["fog"][2]),
        }

    def triangle_count(self) -> int:
        return sum(len(self.glb.accessor(self.primitive(mesh)["indices"])) // 3 for mesh, _ in self.instances)

    def primitive(self, mesh: int) -> Any:
        (primitive,) = self.glb.json["meshes"][mesh]["primitives"]
        return primitive


@dataclass
class UploadedMesh:
    vertex_array: moderngl.VertexArray
    texture: moderngl.Texture | None
    to_camera: Any
    sun: Any


class Llvmpipe:
    """An OpenGL context that holds a film's meshes, textures and shaders."""

    def __init__(self, film: BakedFilm) -> None:
        self.film = film
        settings: Json = {"backend": "egl"}
        self.gl = moderngl.create_context(standalone=True, **settings)
        if "llvmpipe" not in self.gl.info["GL_RENDERER"]:
            raise RuntimeError(f"EGL gave {self.gl.info['GL_RENDERER']} in place of llvmpipe")
        self.gl.enable(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self.framebuffer = self.gl.simple_framebuffer((film.width, film.height))
        self.framebuffer.use()
        self.pixels = bytearray(4 * film.width * film.height)
        matrix_counts = {mesh: matrices.shape[1] for mesh, matrices in film.instances}
        self.meshes = {mesh: self.upload(film.primitive(mesh), count) for mesh, count in matrix_counts.items()}

    def upload(self, primitive: Json, matrix_count: int) -> UploadedMesh:
        glb = self.film.glb
        attributes = {name: glb.accessor(index) for name, index in primitive["attributes"].items()}
        if "COLOR_0" in attributes:
            attributes["COLOR_0"] = to_srgb(attributes["COLOR_0"])
        material = glb.json["materials"][primitive["material"]]
        surface = material["pbrMetallicRoughness"]
        texture = self.upload_texture(surface["baseColorTexture"]["index"]) if "baseColorTexture" in surface else None
        constants = {
            **self.film.shader_constants,
            "MATRICES": matrix_count,
            "INFLUENCES": int(np.count_nonzero(attributes.get("WEIGHTS_0", [[0]]), axis=1).max()),
            "BASE_COLOUR": to_srgb(np.array(surface["baseColorFactor"][:3])).tolist(),
            "HAS_COLOURS": int("COLOR_0" in attributes),
            "HAS_TEXTURE": int(texture is not None),
            "HAS_HOLES": int(material.get("alphaMode") == "MASK"),
        }
        header = "#version 330\n" + "".join(f"#define {name} {glsl(value)}\n" for name, value in constants.items())
        program = self.gl.program(header + VERTEX_SHADER, header + FRAGMENT_SHADER)
        used = set(program)
        buffers = [
            (self.gl.buffer(values.astype(np.float32)), f"{values.shape[1]}f", name)
            for name, values in attributes.items()
            if name in used
        ]
        indices = self.gl.buffer(glb.accessor(primitive["indices"]).astype(np.uint32))
        vertex_array = self.gl.vertex_array(program, buffers, index_buffer=indices)
        return UploadedMesh(vertex_array, texture, program["to_camera"], program["sun"])

    def upload_texture(self, index: int) -> moderngl.Texture:
        glb = self.film.glb
        entry = glb.json["textures"][index]
        sampler = glb.json["samplers"][entry["sampler"]]
        image = Image.open(io.BytesIO(glb.view(glb.json["images"][entry["source"]]["bufferView"]))).convert("RGBA")
        texture = self.gl.texture(image.size, 4, image.tobytes())
        texture.filter = (moderngl.NEAREST, moderngl.NEAREST)
        texture.repeat_x = sampler["wrapS"] == GLTF_REPEAT
        texture.repeat_y = sampler["wrapT"] == GLTF_REPEAT
        return texture

    def draw(self, frame: int) -> None:
        """Draws the frame into `pixels`, bottom row first."""
        red, green, blue = self.film.background
        self.framebuffer.clear(red, green, blue, 1.0)
        for mesh in self.meshes.values():
            mesh.sun.write(self.film.sun_in_camera[frame])
        bound = None
        for index, matrices in self.film.instances:
            mesh = self.meshes[index]
            if mesh.texture is not None and mesh.texture is not bound:
                mesh.texture.use()
                bound = mesh.texture
            mesh.to_camera.write(matrices[frame])
            mesh.vertex_array.render()
        self.framebuffer.read_into(self.pixels, components=4)


class Worker:
    """The state of one process that draws with llvmpipe. Mesa reads its thread count only once in a process."""

    llvmpipe: Llvmpipe
    ready: Barrier

    @classmethod
    def start(cls, film: BakedFilm, threads: int, ready: Barrier) -> None:
        os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe", LP_NUM_THREADS=str(threads))
        cls.llvmpipe = Llvmpipe(film)
        cls.ready = ready

    @classmethod
    def draw(cls, frames: range) -> tuple[float, bytes]:
        """The seconds that the frames take, and the pixels of the film's middle frame, which warms the shaders up."""
        cls.llvmpipe.draw(cls.llvmpipe.film.frames // 2)
        middle_frame = bytes(cls.llvmpipe.pixels)
        cls.ready.wait(timeout=120)
        start = time.perf_counter()
        for frame in frames:
            cls.llvmpipe.draw(frame)
        return time.perf_counter() - start, middle_frame


def time_llvmpipe(film: BakedFilm, processes: int, threads: int) -> tuple[float, bytes]:
    """The seconds until every frame is drawn, and the middle frame. With 0 threads, llvmpipe draws on the caller's thread."""
    context = multiprocessing.get_context("fork")
    ready = context.Barrier(processes)
    with ProcessPoolExecutor(processes, context, Worker.start, (film, threads, ready)) as pool:
        return max(pool.map(Worker.draw, [range(first, film.frames, processes) for first in range(processes)]))


def share_differing(binary: Path, scene: Path, film: BakedFilm, llvmpipe_frame: bytes) -> float:
    middle = film.frames // 2
    rigreel_frame = subprocess.check_output([binary, "render", scene, "--quiet", "--frames", f"{middle}..{middle + 1}", "-o", "-"])
    ours = np.frombuffer(rigreel_frame, np.uint8).reshape(film.height, film.width, 4).astype(int)
    theirs = np.frombuffer(llvmpipe_frame, np.uint8).reshape(film.height, film.width, 4)[::-1]
    return float((np.abs(ours - theirs).max(axis=2) > CHANNEL_TOLERANCE).mean())


def compare(binary: Path, scene: Path, turns: int) -> None:
    """Prints one row of the table."""
    exported = scene.with_suffix(".glb")
    run([binary, "export", scene, "-o", exported])
    film = BakedFilm(json.loads(scene.read_text()), Glb(exported))
    cores = len(os.sched_getaffinity(0))
    llvmpipe_runs = []
    rigreel_runs = []
    for _ in range(turns):
        llvmpipe_runs.append(time_llvmpipe(film, processes=1, threads=cores))
        llvmpipe_runs.append(time_llvmpipe(film, processes=cores, threads=0))
        rigreel_runs.append(seconds([binary, "render", scene, "--quiet", "-o", "-"]))

    llvmpipe_seconds, middle_frame = min(llvmpipe_runs)
    differing = share_differing(binary, scene, film, middle_frame)
    if differing > MOST_PIXELS_DIFFERING:
        sys.exit(f"{scene.stem}: {differing:.1%} of the pixels differ, so the two sides do not draw the same picture")
    ours = film.frames / min(rigreel_runs)
    theirs = film.frames / llvmpipe_seconds
    size = f"{film.width}x{film.height}"
    print_row(f"`{scene.stem}`", f"{film.triangle_count():,}", size, f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.1f}", f"{differing:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=executable, help="the rigreel program, built with --release")
    parser.add_argument("--scenes", nargs="+", choices=scenes.SCENES, default=list(scenes.SCENES), help="the scenes to draw (default: all)")
    parser.add_argument("--turns", type=int, default=4, help="how many times each side draws each scene (default: 4)")
    arguments = parser.parse_args()
    if not ctypes.util.find_library("EGL"):
        sys.exit("this benchmark needs Mesa's EGL library; see benches/README.md")

    with tempfile.TemporaryDirectory() as folder:
        scenes.write(Path(folder))
        print_header("Scene", "Triangles", "Drawn at", "rigreel, fps", "llvmpipe, fps", "Ratio", "Pixels that differ")
        for name in arguments.scenes:
            compare(arguments.binary, Path(folder, f"{name}.json"), arguments.turns)


if __name__ == "__main__":
    main()
