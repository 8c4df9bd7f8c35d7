"""Turns a scene's objects into the unit shapes and matrices that the peers take."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scene_file import Node

Floats = NDArray[np.float64]

# The peers have no infinite plane. A square this far to each side keeps the horizon out of view.
PLANE_REACH = 2000
# Their cameras see only between two distances, and these take in every scene.
NEAR_CLIP, FAR_CLIP = 1e-3, 1e5


def frame(x: ArrayLike, y: ArrayLike, z: ArrayLike, origin: ArrayLike) -> Floats:
    matrix = np.eye(4)
    matrix[:3] = np.array([x, y, z, origin], dtype=float).T
    return matrix


def scaled_at(origin: ArrayLike, scale: ArrayLike = 1.0) -> Floats:
    x, y, z = np.eye(3) * np.asarray(scale)
    return frame(x, y, z, origin)


def unit(v: ArrayLike) -> Floats:
    vector = np.array(v, dtype=np.float64)
    return vector / float(np.linalg.norm(vector))


def transform(steps: list[Node]) -> Floats:
    """The object-to-world matrix; the first step is applied first."""
    total = np.eye(4)
    for step in steps:
        matrix = np.eye(4)
        if step.name == "Translate":
            matrix[:3, 3] = step.items
        elif step.name == "Scale":
            matrix[:3, :3] = np.diag(step.items)
        elif step.name == "Rotate":
            k = np.cross(np.eye(3), unit(step["axis"]))
            angle = np.radians(step["degrees"])
            matrix[:3, :3] += np.sin(angle) * k + (1 - np.cos(angle)) * k @ k
        else:
            raise NotImplementedError(step.name)
        total = matrix @ total
    return total


def canonical(obj: Node) -> tuple[str, Floats]:
    """An object as a unit sphere, a [-1, 1] cube or rectangle, or a mesh; and its matrix."""
    shape, to_world = obj["shape"], transform(obj.get("transform", []))
    if shape.name == "Sphere":
        return "sphere", to_world @ scaled_at(shape["center"], shape["radius"])
    if shape.name == "Box":
        low, high = np.array(shape["min"]), np.array(shape["max"])
        return "cube", to_world @ scaled_at((low + high) / 2, (high - low) / 2)
    if shape.name == "Parallelogram":
        u, v = np.array(shape["u"]) / 2, np.array(shape["v"]) / 2
        return "rectangle", to_world @ frame(u, v, unit(np.cross(u, v)), shape["corner"] + u + v)
    if shape.name == "Plane":
        n = unit(shape["normal"])
        u = unit(np.cross(n, np.eye(3)[np.argmin(abs(n))]))
        v = np.cross(n, u)
        return "rectangle", to_world @ frame(u * PLANE_REACH, v * PLANE_REACH, n, shape["point"])
    if shape.name == "Mesh":
        return "mesh", to_world
    raise NotImplementedError(shape.name)


def radius(matrix: Floats) -> float | None:
    """The radius of a transformed unit sphere, or None where it is an ellipsoid."""
    axes = np.linalg.svd(matrix[:3, :3], compute_uv=False)
    return float(axes[0]) if np.allclose(axes, axes[0]) else None


def sphere_mesh(rings: int) -> tuple[Floats, NDArray[np.int_]]:
    """Vertices and outward-facing triangles of a unit sphere."""
    around = 2 * rings
    theta, phi = np.meshgrid(
        np.linspace(0, np.pi, rings + 1), np.arange(around) * np.pi / rings, indexing="ij"
    )
    points = np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)], -1)
    a = np.arange((rings + 1) * around).reshape(rings + 1, around)
    b = np.roll(a, -1, axis=1)
    lower = np.stack([a[:-2], a[1:-1], b[1:-1]], -1).reshape(-1, 3)
    upper = np.stack([a[1:-1], b[2:], b[1:-1]], -1).reshape(-1, 3)
    return points.reshape(-1, 3), np.concatenate([lower, upper])
