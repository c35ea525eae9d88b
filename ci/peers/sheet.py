"""Draws each camera of a GLB file with Blender's Workbench: blender -b -P sheet.py -- GLB DIR"""

import sys

import bpy
import numpy


def draw(level: str, folder: str) -> None:
    setattr(numpy, "bool", bool)  # Blender 3.4's importer still uses this name.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=level)
    scene = bpy.context.scene
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.display.shading.color_type = "TEXTURE"
    scene.display.render_aa = "FXAA"  # Its quickest smoothing.
    scene.render.resolution_x = 640
    scene.render.resolution_y = 360
    cameras = [item for item in scene.objects if item.type == "CAMERA"]
    for number, camera in enumerate(cameras):
        scene.camera = camera
        scene.render.filepath = f"{folder}/{number}.png"
        bpy.ops.render.render(write_still=True)


draw(*sys.argv[-2:])
