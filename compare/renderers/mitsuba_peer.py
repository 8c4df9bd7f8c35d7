"""Renders a scene file with Mitsuba 3: its vectorised CPU variant, with no bounce cap."""

import glob
import math
import os
import time
from pathlib import Path
from typing import Any

import numpy as np

import scene_file
import shapes
from renderer import Image
from scene_file import Node
from shapes import Floats

# Read when Mitsuba is imported.
for library in sorted(glob.glob("/usr/lib/*/libLLVM-19.so")):
    os.environ.setdefault("DRJIT_LIBLLVM_PATH", library)

import mitsuba as mi  # noqa: E402

# The description of one Mitsuba object.
Plugin = dict[str, Any]


def rgb(value: float | list[float]) -> Plugin:
    return {"type": "rgb", "value": value}


def matrix(array: Floats) -> Any:
    return mi.ScalarTransform4f(array.tolist())


def bsdf(material: Node) -> Plugin:
    if material.name == "Glass":
        if material.get("fresnel", Node("Schlick")).name != "Exact":
            raise NotImplementedError("Mitsuba has no Schlick glass: write `fresnel: Exact`")
        return {"type": "dielectric", "int_ior": material["ior"], "ext_ior": 1.0}
    inner: Plugin
    if material.name == "Diffuse":
        inner = {"type": "diffuse", "reflectance": rgb(material["albedo"])}
    elif material.name == "Emissive":
        inner = {"type": "diffuse", "reflectance": rgb(0.0)}
    elif material.name == "Mirror":
        inner = {"type": "conductor", "specular_reflectance": rgb(material["albedo"])}
    elif material.name == "Principled" and material.get("metallic") == 1:
        inner = {
            "type": "principled",
            "base_color": rgb(material["color"]),
            "metallic": 1.0,
            "roughness": material["roughness"],
        }
    else:
        raise NotImplementedError(material.name)
    return {"type": "twosided", "inner": inner}


def ellipsoid(to_world: Floats, surface: Plugin) -> Any:
    """A fine mesh, because Mitsuba cannot stretch a sphere."""
    points, faces = shapes.sphere_mesh(192)
    if np.linalg.det(to_world) < 0:
        faces = faces[:, ::-1]
    normals = points @ np.linalg.inv(to_world[:3, :3])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    properties = mi.Properties()
    for key, value in surface.items():
        properties[key] = mi.load_dict(value) if isinstance(value, dict) else value
    mesh = mi.Mesh("ellipsoid", len(points), len(faces), properties, has_vertex_normals=True)
    buffers = mi.traverse(mesh)
    positions = points @ to_world[:3, :3].T + to_world[:3, 3]
    buffers["vertex_positions"] = positions.astype("f4").ravel()
    buffers["faces"] = faces.astype("u4").ravel()
    buffers.update()
    buffers["vertex_normals"] = normals.astype("f4").ravel()
    buffers.update()
    return mesh


def sensor(camera: Node, image: Node) -> Plugin:
    lens: Plugin = {"type": "perspective"}
    if camera.get("aperture"):
        lens = {
            "type": "thinlens",
            "aperture_radius": camera["aperture"] / 2,
            "focus_distance": camera["focus"],
        }
    return lens | {
        "fov": camera["fov"],
        "fov_axis": "y",
        "near_clip": shapes.NEAR_CLIP,
        "far_clip": shapes.FAR_CLIP,
        "to_world": mi.ScalarTransform4f().look_at(
            camera["eye"], camera["look_at"], camera.get("up", [0, 1, 0])
        ),
        # Not "ldsampler", which is 10% off in parts of Sponza.
        "sampler": {"type": "multijitter", "sample_count": 4},
        "film": {
            "type": "hdrfilm",
            "width": int(image["width"]),
            "height": int(image["height"]),
            "rfilter": {"type": "box"},
        },
    }


def emitter(light: Node) -> Plugin:
    if light.name == "Point":
        return {
            "type": "point",
            "position": light["position"],
            "intensity": rgb(light["intensity"]),
        }
    return {
        "type": "directional",
        "direction": light["direction"],
        "irradiance": rgb(light["irradiance"]),
    }


def shape(obj: Node, surface: Plugin, folder: Path) -> Any:
    kind, to_world = shapes.canonical(obj)
    if kind == "mesh":
        return surface | {
            "type": "obj",
            "face_normals": True,
            "to_world": matrix(to_world),
            "filename": str(folder / obj["shape"]["file"]),
        }
    if kind != "sphere":
        return surface | {"type": kind, "to_world": matrix(to_world)}
    if radius := shapes.radius(to_world):
        return surface | {"type": kind, "center": to_world[:3, 3].tolist(), "radius": radius}
    return ellipsoid(to_world, surface)


class Mitsuba:
    """Emitters shine from their front alone, so flat ones need `one_sided: true`."""

    def __init__(self, path: Path) -> None:
        mi.set_variant("llvm_ad_rgb")
        self.version = f"{mi.__version__} ({mi.variant()})"
        scene = scene_file.load(path)
        world: Plugin = {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": -1},
            "sensor": sensor(scene["camera"], scene["image"]),
        }
        if sky := scene.get("sky"):
            world["sky"] = {"type": "constant", "radiance": rgb(sky.items)}
        for i, light in enumerate(scene.get("lights", [])):
            world[f"light{i}"] = emitter(light)
        bsdfs = {name: mi.load_dict(bsdf(m)) for name, m in scene["materials"].items()}
        for i, obj in enumerate(scene["objects"]):
            material = scene["materials"][obj["material"]]
            surface = {"bsdf": bsdfs[obj["material"]]}
            if material.name == "Emissive":
                surface["emitter"] = {"type": "area", "radiance": rgb(material["radiance"])}
            world[f"object{i}"] = shape(obj, surface, path.parent)
        self.scene = mi.load_dict(world)

    def usable(self, samples: float) -> int:
        """The stratified sampler takes squares."""
        return max(2, round(math.sqrt(samples))) ** 2

    def render(self, samples: int, seed: int) -> tuple[Image, float]:
        start = time.perf_counter()
        image = np.array(mi.render(self.scene, spp=samples, seed=seed))
        seconds = time.perf_counter() - start
        return image.astype(np.float64), seconds
