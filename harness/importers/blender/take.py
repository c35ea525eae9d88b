"""Run by Blender: writes a .blend file's scene as a render would see it.

It leaves two files in a folder. scene.glb is in Blender's axes, and its nodes are all roots, each
with its world matrix. notes.json has their parents, and whatever else read_blend.cpp asks for.
"""

from __future__ import annotations

import json
import os
import sys
import traceback
from typing import Any, Iterator, NoReturn

import bpy

sys.path.insert(0, os.path.dirname(__file__))
from glb import Glb  # noqa: E402
from meshes import Meshes  # noqa: E402

OLDEST = (3, 4)
DRAWN = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
LEVEL, FOLDER = sys.argv[sys.argv.index("--") + 1:]


def finish(notes: dict[str, Any]) -> NoReturn:
    """Leaves at once, so that no more of a render is done and it writes no file."""
    with open(os.path.join(FOLDER, "notes.json"), "w", encoding="utf-8") as file:
        json.dump(notes, file)
    os._exit(0)


def rendered_objects(layer: Any) -> Iterator[Any]:
    if layer.exclude or layer.collection.hide_render:
        return
    yield from (item for item in layer.collection.objects if not item.hide_render)
    for child in layer.children:
        yield from rendered_objects(child)


def own_role(item: Any) -> str | None:
    return str(item["snag_role"]) if "snag_role" in item else None


def inherited_role(item: Any) -> str | None:
    return None if item is None else own_role(item) or inherited_role(item.parent)


class Scene:
    """A node for each object, and under an object one for each thing that it instances."""

    def __init__(self) -> None:
        self.glb = Glb()
        self.meshes = Meshes(self.glb, os.path.dirname(LEVEL))
        self.parents: list[int | None] = []
        self.nodes: dict[Any, int] = {}
        self.unread: dict[str, list[str]] = {}
        self.own_camera: Any = None

    def add_node(self, item: Any, parent: int | None, role: str | None) -> int:
        self.parents.append(parent)
        extras = {"snag_role": role} if role else {}
        if "snag_kind" in item:
            extras["snag_kind"] = str(item["snag_kind"])
        return self.glb.add("nodes", {"name": item.name, "extras": extras})

    def node_of(self, item: Any) -> int:
        if item not in self.nodes:
            parent = self.node_of(item.parent) if item.parent else None
            self.nodes[item] = self.add_node(item, parent, own_role(item))
            self.place(self.nodes[item], item.matrix_world)
        return self.nodes[item]

    def place(self, index: int, matrix: Any) -> dict[str, Any]:
        node: dict[str, Any] = self.glb.root["nodes"][index]
        node["matrix"] = [value for column in matrix.transposed() for value in column]
        return node

    def leave_out(self, why: str, name: str) -> None:
        self.unread.setdefault(why, []).append(name)

    def take_hidden(self) -> None:
        """What is hidden from render may still collide, or mark an opening or the start."""
        layer = bpy.context.view_layer
        rendered = set(rendered_objects(layer.layer_collection))
        in_layer = set(layer.objects)
        for item in sorted(bpy.context.scene.objects, key=lambda item: str(item.name)):
            if item not in in_layer:
                self.leave_out("their collection is excluded from the view layer", item.name)
        hidden = sorted(in_layer - rendered, key=lambda item: str(item.name))
        if not hidden:
            return
        # What the viewport hides as well is not evaluated, and would lose its modifiers.
        for thing in hidden + list(bpy.data.collections):
            thing.hide_viewport = False
        graph = bpy.context.evaluated_depsgraph_get()
        for item in hidden:
            evaluated = item.evaluated_get(graph)
            node = self.place(self.node_of(item), evaluated.matrix_world)
            if item.type in DRAWN and (mesh := evaluated.to_mesh()) is not None:
                node.update(self.meshes.write(evaluated, mesh))
                node["extensions"] = {"KHR_node_visibility": {"visible": False}}
            elif item.type != "EMPTY" or item.instance_collection:
                self.leave_out("hidden from render", item.name)

    def take_rendered(self, graph: Any) -> None:
        for instance in graph.object_instances:
            item = instance.object
            if item.original == self.own_camera:
                continue
            if instance.is_instance:
                parent = self.node_of(instance.parent.original)
                index = self.add_node(item.original, parent, inherited_role(item.original))
            else:
                index = self.node_of(item.original)
            node = self.place(index, instance.matrix_world)
            if instance.show_self:
                node.update(self.content_of(item))

    def content_of(self, item: Any) -> dict[str, Any]:
        """Curves, text and metaballs come a second time, as an instance of their mesh."""
        data = item.data
        if item.type == "MESH":
            return self.meshes.shared(item)
        if item.type == "CAMERA":
            camera = {"type": "perspective", "perspective": {"yfov": data.angle_y, "znear": 0.1}}
            if data.type == "ORTHO":
                half = data.ortho_scale / 2
                box = {"xmag": half, "ymag": half * 9 / 16, "znear": 0.1, "zfar": 1000}
                camera = {"type": "orthographic", "orthographic": box}
            return {"camera": self.glb.add("cameras", camera)}
        if item.type == "LIGHT":
            light = {"type": "directional" if data.type == "SUN" else "point",
                     "color": list(data.color), "intensity": data.energy}
            return {"extensions": {"KHR_lights_punctual": {"light": self.glb.add_light(light)}}}
        if item.type in {"VOLUME", "POINTCLOUD", "CURVES", "GPENCIL", "GREASEPENCIL"}:
            self.leave_out("volumes, points, hair and strokes have no faces", item.name)
        return {}

    def save(self) -> NoReturn:
        self.glb.save(os.path.join(FOLDER, "scene.glb"))
        units = bpy.context.scene.unit_settings
        warnings = []
        if bpy.app.autoexec_fail:
            warnings.append("its scripts and Python drivers were not run")
        if tuple(bpy.data.version[:2]) > bpy.app.version[:2]:
            warnings.append(f"{written_by_a_newer_blender()}, so parts of it may be lost")
        finish({
            "parents": self.parents,
            "unread": self.unread,
            "other_scenes": len(bpy.data.scenes) - 1,
            "metres_per_unit": 1 if units.system == "NONE" else units.scale_length,
            "libraries": [library_path(library) for library in bpy.data.libraries
                          if not library.packed_file],
            "files": [self.meshes.relative(path)
                      for path in bpy.utils.blend_paths(absolute=True)],
            "warnings": warnings,
        })


def library_path(library: Any) -> str:
    return os.path.normpath(str(bpy.path.abspath(library.filepath)))


def written_by_a_newer_blender() -> str:
    major, minor = bpy.data.version[:2]
    return f"Blender {major}.{minor} wrote it, and this is {bpy.app.version_string}"


def open_level() -> None:
    if bpy.app.version[:2] < OLDEST:
        finish({"error": f"Blender {bpy.app.version_string} is too old; expected 3.4 or later"})
    try:
        bpy.ops.wm.open_mainfile(filepath=LEVEL, load_ui=False, use_scripts=False)
    except RuntimeError as error:
        cause = str(error).strip().replace(LEVEL, os.path.basename(LEVEL))
        finish({"error": f"Blender cannot open it: {cause.replace('Error: ', '')}"})
    if bpy.data.version[0] > bpy.app.version[0]:
        finish({"error": f"{written_by_a_newer_blender()}; set BLENDER to one as new"})
    for library in list(bpy.data.libraries):
        if not library.packed_file:
            check_links(library)


def check_links(library: Any) -> None:
    """Blender puts an empty stand-in for what it cannot link, which would look like a hole."""
    path = library_path(library)
    linked = [(kind, thing.name)
              for kind in ("collections", "objects", "meshes", "curves", "node_groups")
              for thing in getattr(bpy.data, kind) if thing.library == library]
    lost = linked
    if linked and os.path.isfile(path):
        with bpy.data.libraries.load(path, link=True) as (held, _):
            lost = [(kind, name) for kind, name in linked if name not in getattr(held, kind)]
    if lost:
        where = os.path.basename(path)
        finish({"error": f"it links '{lost[0][1]}' from {where}, where it is not found"})


def take() -> None:
    """Only a render engine is given the scene with the render's own modifiers and visibility."""
    open_level()
    taken = Scene()
    taken.take_hidden()

    class Engine(bpy.types.RenderEngine):  # type: ignore[misc]
        bl_idname = "SNAG"
        bl_label = "snag"

        def render(self, graph: Any) -> None:
            try:
                taken.take_rendered(graph)
                taken.save()
            except Exception:
                fail()

    bpy.utils.register_class(Engine)
    scene = bpy.context.scene
    if scene.camera is None or scene.camera.type != "CAMERA":
        taken.own_camera = bpy.data.objects.new("snag", bpy.data.cameras.new("snag"))
        scene.camera = taken.own_camera
    render = scene.render
    render.engine = Engine.bl_idname
    render.resolution_x = render.resolution_y = 4
    render.resolution_percentage = 100
    # Freestyle runs scripts of the file's.
    render.use_freestyle = render.use_compositing = render.use_sequencer = False
    render.use_border = render.use_multiview = render.use_single_layer = False
    for layer in scene.view_layers:
        layer.use = layer == bpy.context.view_layer
    bpy.ops.render.render()
    finish({"error": "Blender did not evaluate its scene"})


def fail() -> NoReturn:
    cause = traceback.format_exc().strip().splitlines()[-1]
    finish({"error": f"Blender {bpy.app.version_string} could not hand over its scene: {cause}"})


try:
    take()
except Exception:
    fail()
