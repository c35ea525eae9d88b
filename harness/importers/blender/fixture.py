"""Run by Blender for the tests: writes level.blend, and the kit.blend that it links from."""

from __future__ import annotations

import os
from typing import Any

import bpy

CORNERS = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
SIDES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def add(name: str, data: Any, at: tuple[float, ...], into: Any = None) -> Any:
    item = bpy.data.objects.new(name, data)
    item.location = at
    (into or bpy.context.scene.collection).objects.link(item)
    return item


def box(half: tuple[float, ...], sides: Any = SIDES) -> Any:
    mesh = bpy.data.meshes.new("box")
    mesh.from_pydata([[c * h for c, h in zip(corner, half)] for corner in CORNERS], [], sides)
    return mesh


def collection(name: str) -> Any:
    made = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(made)
    return made


bpy.ops.wm.read_factory_settings(use_empty=True)
add("crate", box((0.25, 0.25, 0.25)), (0, 0, 0.25), collection("kit"))
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("kit.blend"))

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("level.blend"))
# A room of 10 by 6 by 3 round (100, 20, 1.5), without its wall at x = 105.
room = add("room", box((5, 3, 1.5), [side[::-1] for side in SIDES if side != SIDES[1]]),
           (100, 20, 1.5))
room.data.uv_layers.new()
plaster = bpy.data.materials.new("plaster")
plaster.use_nodes = plaster.use_backface_culling = True
picture = plaster.node_tree.nodes.new("ShaderNodeTexImage")
picture.image = bpy.data.images.load(os.path.abspath("old plaster.png"))
plaster.node_tree.links.new(picture.outputs["Color"],
                            plaster.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
room.data.materials.append(plaster)
add("start", None, (98, 20, 0))

with bpy.data.libraries.load(os.path.abspath("kit.blend"), link=True) as (_, linked):
    linked.collections = ["kit"]
for x in (96, 97):
    holder = add(f"at {x}", None, (x, 22, 0))
    holder.instance_type = "COLLECTION"
    holder.instance_collection = linked.collections[0]

posts = add("posts", box((0.1, 0.1, 0.5)), (0, -2, -1))
posts.parent = room
posts["snag_role"] = "prop"
posts.hide_viewport = True
array = posts.modifiers.new("array", "ARRAY")
array.count = 3
array.relative_offset_displace[0] = 3
array.show_viewport = False
posts.modifiers.new("draft", "SUBSURF").show_render = False

words = bpy.data.curves.new("words", "FONT")
words.body = "I"
add("words", words, (99, 18, 1))
glass = bpy.data.materials.new("glass")
glass.use_nodes = True
glass.blend_method = "BLEND"
glass.node_tree.nodes["Principled BSDF"].inputs["Alpha"].default_value = 0.25
words.materials.append(glass)

add("cutter", box((1, 1, 1)), (100, 20, 1)).hide_render = True
hidden = collection("physics")
hidden.hide_render = True
add("step-colonly", box((0.5, 0.5, 0.1)), (102, 21, 0.1), hidden)
add("sketch", box((1, 1, 1)), (100, 20, 1), collection("old"))
bpy.context.view_layer.layer_collection.children["old"].exclude = True

script = bpy.data.texts.new("on_load.py")
script.write(f"open({os.path.abspath('ran')!r}, 'w').close()")
script.use_module = True
bpy.ops.file.make_paths_relative()
bpy.ops.wm.save_mainfile()
