"""Renders a scene file with Blender's Cycles on the CPU: no denoising, clamping or bounce cap."""

import functools
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import ArrayLike

import scene_file
import shapes
from renderer import Image, nearest_power_of_two, read_exr
from scene_file import Node
from shapes import Floats

CORNERS = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]


def shader(name: str, material: Node) -> Any:
    result = bpy.data.materials.new(name)
    tree = result.node_tree

    def node(kind: str, **inputs: float | list[float]) -> Any:
        made = tree.nodes.new(kind)
        for key, value in inputs.items():
            made.inputs[key.replace("_", " ")].default_value = (
                (*value, 1) if isinstance(value, list) else value
            )
        return made

    if material.name == "Diffuse":
        surface = node("ShaderNodeBsdfDiffuse", Color=material["albedo"])
    elif material.name == "Mirror":
        surface = node("ShaderNodeBsdfAnisotropic", Color=material["albedo"], Roughness=0.0)
    elif material.name == "Glass":
        surface = node("ShaderNodeBsdfGlass", Color=[1, 1, 1], IOR=material["ior"], Roughness=0.0)
    elif material.name == "Principled":
        surface = node(
            "ShaderNodeBsdfPrincipled",
            Base_Color=material["color"],
            Metallic=material["metallic"],
            Roughness=material["roughness"],
        )
        surface.distribution = "GGX"
    elif material.name == "Emissive":
        surface = node("ShaderNodeEmission", Color=material["radiance"], Strength=1.0)
        result.cycles.emission_sampling = "FRONT"
        front = node("ShaderNodeMath")
        front.operation = "SUBTRACT"
        front.inputs[0].default_value = 1.0
        tree.links.new(node("ShaderNodeNewGeometry").outputs["Backfacing"], front.inputs[1])
        tree.links.new(front.outputs[0], surface.inputs["Strength"])
    else:
        raise NotImplementedError(material.name)
    tree.links.new(surface.outputs[0], tree.nodes["Material Output"].inputs["Surface"])
    return result


def geometry(kind: str, file: Path) -> Any:
    if kind == "mesh":
        bpy.ops.wm.obj_import(filepath=str(file), use_split_objects=False)
        imported = bpy.context.selected_objects[0]
        mesh = imported.data
        bpy.data.objects.remove(imported)
        mesh.materials.clear()
        if "custom_normal" in mesh.attributes:
            mesh.attributes.remove(mesh.attributes["custom_normal"])
    else:
        mesh = bpy.data.meshes.new(kind)
        if kind == "sphere":
            points, faces = (a.tolist() for a in shapes.sphere_mesh(48))
        else:
            points, faces = (CORNERS, SIDES) if kind == "cube" else (SQUARE, [(0, 1, 2, 3)])
        mesh.from_pydata(points, [], faces)
    if kind == "sphere":
        mesh.shade_smooth()
    else:
        mesh.shade_flat()
    mesh.materials.append(None)
    return mesh


def place(data: Any, to_world: Floats) -> Any:
    obj = bpy.data.objects.new(data.name, data)
    obj.matrix_world = Matrix(to_world.tolist())
    bpy.context.scene.collection.objects.link(obj)
    return obj


def lamp(kind: str, color: Floats, to_world: Floats) -> Any:
    light = bpy.data.lights.new("light", kind)
    light.energy = max(color)
    light.color = [c / max(color) for c in color]
    place(light, to_world).visible_camera = True
    return light


def looking(eye: ArrayLike, direction: ArrayLike, up: ArrayLike) -> Floats:
    z = -shapes.unit(direction)
    x = shapes.unit(np.cross(np.asarray(up), z))
    return shapes.frame(x, np.cross(z, x), z, eye)


def configure(scene: Any, image: Node) -> None:
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = int(image["width"])
    scene.render.resolution_y = int(image["height"])
    scene.render.use_persistent_data = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    cycles = scene.cycles
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.max_bounces = cycles.diffuse_bounces = 1024
    cycles.glossy_bounces = cycles.transmission_bounces = 1024
    cycles.pixel_filter_type = "BOX"


def add_camera(scene: Any, source: Node) -> None:
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit = "VERTICAL"
    camera.clip_start, camera.clip_end = shapes.NEAR_CLIP, shapes.FAR_CLIP
    camera.lens = camera.sensor_height / 2 / np.tan(np.radians(source["fov"]) / 2)
    if source.get("aperture"):
        camera.dof.use_dof = True
        camera.dof.focus_distance = source["focus"]
        camera.dof.aperture_fstop = camera.lens / 1000 / source["aperture"]
    view = np.subtract(source["look_at"], source["eye"])
    scene.camera = place(camera, looking(source["eye"], view, source.get("up", (0, 1, 0))))


def add_lights(scene: Any, source: Node) -> None:
    scene.world = bpy.data.worlds.new("sky")
    sky = source["sky"].items if source.get("sky") else (0, 0, 0)
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*sky, 1)
    for light in source.get("lights", []):
        if light.name == "Point":
            power = np.array(light["intensity"]) * 4 * np.pi
            lamp("POINT", power, shapes.scaled_at(light["position"])).shadow_soft_size = 0
        else:
            # Any up will do that no sun shines along.
            towards = looking((0, 0, 0), light["direction"], (0.3, 0.5, 0.7))
            lamp("SUN", np.array(light["irradiance"]), towards).angle = 0


def add_sphere_lamp(radiance: Floats, center: Floats, radius: float) -> None:
    light = lamp("POINT", radiance * 4 * (np.pi * radius) ** 2, shapes.scaled_at(center))
    light.shadow_soft_size = radius
    light.use_soft_falloff = False


def add_rectangle_lamp(radiance: Floats, to_world: Floats) -> None:
    u, v, normal, center = to_world[:3].T
    width, height = 2 * np.linalg.norm(u), 2 * np.linalg.norm(v)
    light = lamp("AREA", radiance * np.pi * width * height, looking(center, normal, v))
    light.shape = "RECTANGLE"
    light.size, light.size_y = width, height


def add_surface(kind: str, mesh: Any, to_world: Floats, material: Any) -> None:
    if kind in ("cube", "rectangle"):  # an object's matrix cannot hold a shear
        mesh = mesh.copy()
        mesh.transform(Matrix(to_world.tolist()))
        if np.linalg.det(to_world) < 0:
            mesh.flip_normals()
        to_world = np.eye(4)
    slot = place(mesh, to_world).material_slots[0]
    slot.link = "OBJECT"
    slot.material = material


def add_objects(source: Node, folder: Path) -> None:
    """Emissive spheres and rectangles become lamps, which Cycles samples best.

    A lamp casts no shadow, so a closed room comes out a few percent brighter than it should.
    """
    shaders = {name: shader(name, m) for name, m in source["materials"].items()}
    shared_geometry = functools.cache(geometry)
    for obj in source["objects"]:
        kind, to_world = shapes.canonical(obj)
        material = source["materials"][obj["material"]]
        emits = material.name == "Emissive"
        if emits and kind == "sphere" and (radius := shapes.radius(to_world)):
            add_sphere_lamp(np.array(material["radiance"]), to_world[:3, 3], radius)
        elif emits and kind == "rectangle":
            add_rectangle_lamp(np.array(material["radiance"]), to_world)
        else:
            mesh = shared_geometry(kind, folder / obj["shape"].get("file", ""))
            add_surface(kind, mesh, to_world, shaders[obj["material"]])


class Cycles:
    """Blender holds one scene for the whole process."""

    def __init__(self, path: Path) -> None:
        self.version: str = bpy.app.version_string
        bpy.ops.wm.read_factory_settings(use_empty=True)
        source = scene_file.load(path)
        scene = bpy.context.scene
        configure(scene, source["image"])
        add_camera(scene, source["camera"])
        add_lights(scene, source)
        add_objects(source, path.parent)

    def usable(self, samples: float) -> int:
        return nearest_power_of_two(samples)

    def render(self, samples: int, seed: int) -> tuple[Image, float]:
        scene = bpy.context.scene
        scene.cycles.samples, scene.cycles.seed = samples, seed
        scene.update_tag()  # or the kept scene keeps its old settings too
        start = time.perf_counter()
        bpy.ops.render.render()
        seconds = time.perf_counter() - start
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "image.exr")
            bpy.data.images["Render Result"].save_render(str(output))
            return read_exr(output), seconds
