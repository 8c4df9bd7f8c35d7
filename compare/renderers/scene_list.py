"""Chooses the scenes to race, and joins those with meshes to the user's folder of models."""

import shutil
from pathlib import Path

import scene_file
from renderer import RaceError

HERE = Path(__file__).resolve().parent
MESH_FREE = sorted((HERE.parents[1] / "tests/light/mitsuba").glob("*.ron"))
WITH_MESHES = sorted((HERE / "scenes").glob("*.ron"))
# The folder beside a scene in which it looks for its meshes.
MODELS = "models"


def choose(only: list[str], models: Path | None, scratch: Path) -> list[Path]:
    """The scenes named, or else all that can be raced. Those with meshes go into `scratch`."""
    known = {path.stem: path for path in MESH_FREE + WITH_MESHES}
    for name in only:
        if name not in known:
            raise RaceError(f"no scene is called {name!r}: there are {', '.join(known)}")
    names = only or [name for name, path in known.items() if models or path in MESH_FREE]
    scenes = [known[name] for name in dict.fromkeys(names)]
    return [path if path in MESH_FREE else with_models(path, models, scratch) for path in scenes]


def with_models(scene: Path, models: Path | None, scratch: Path) -> Path:
    """A copy of the scene, beside a link to the models."""
    if models is None:
        raise RaceError(f"{scene.stem} needs --models: see compare/renderers/README.md")
    for obj in scene_file.load(scene)["objects"]:
        if file := obj["shape"].get("file"):
            mesh = models / Path(file).relative_to(MODELS)
            if not mesh.is_file():
                raise RaceError(f"{scene.stem} needs {mesh}: see compare/renderers/README.md")
    if not (scratch / MODELS).exists():
        (scratch / MODELS).symlink_to(models.resolve(), target_is_directory=True)
    return Path(shutil.copy(scene, scratch))
