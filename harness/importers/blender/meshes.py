"""Blender's meshes and materials as glTF's. Debian's Blender comes without NumPy."""

from __future__ import annotations

import os
from array import array
from typing import Any, Iterable
from urllib.parse import quote

import bpy
from glb import UNSIGNED, Glb

# The opacity of a material that lets light through by some rule that only Blender can work out.
UNKNOWN_OPACITY = 0.5


def values(items: Any, name: str, width: int, code: str = "f") -> array[Any]:
    result = array(code, bytes(4 * width * len(items)))
    items.foreach_get(name, result)
    return result


def picked(data: array[Any], width: int, indices: Iterable[int]) -> bytes:
    whole = data.tobytes()
    size = 4 * width
    return b"".join([whole[size * i:size * i + size] for i in indices])


def corner_normals(mesh: Any) -> array[Any]:
    if bpy.app.version >= (4, 1):
        return values(mesh.corner_normals, "vector", 3)
    mesh.calc_normals_split()
    return values(mesh.loops, "normal", 3)


def upstream(socket: Any) -> list[Any]:
    """Every node that feeds a socket, the nearest first."""
    nodes = [link.from_node for link in socket.links]
    for node in nodes:
        for link in (link for own in node.inputs for link in own.links):
            if link.from_node not in nodes:
                nodes.append(link.from_node)
    return nodes


def image_for(socket: Any) -> Any:
    return next((node for node in upstream(socket) if node.type == "TEX_IMAGE" and node.image),
                None)


class Meshes:
    def __init__(self, glb: Glb, folder: str) -> None:
        self.glb = glb
        self.folder = folder
        self.meshes: dict[Any, dict[str, int]] = {}
        self.materials: dict[Any, int] = {}
        self.images: dict[Any, int] = {}

    def relative(self, path: str) -> str:
        return os.path.relpath(path, self.folder)

    def shared(self, item: Any) -> dict[str, int]:
        """As `write`, but once for all the objects with one evaluated mesh and its materials."""
        key = (item.data.as_pointer(), tuple(slot.name for slot in item.material_slots))
        if key not in self.meshes:
            self.meshes[key] = self.write(item, item.data)
        return self.meshes[key]

    def write(self, item: Any, mesh: Any) -> dict[str, int]:
        """What a node needs to show the mesh; nothing if it has no faces."""
        mesh.calc_loop_triangles()
        corners = values(mesh.loop_triangles, "loops", 3, "i")
        slots = item.material_slots
        by_slot: dict[int, list[int]] = {}
        for i, slot in enumerate(values(mesh.loop_triangles, "material_index", 1, "i")):
            by_slot.setdefault(min(slot, len(slots) - 1), []).extend(corners[3 * i:3 * i + 3])
        if not by_slot:
            return {}
        vertices = values(mesh.loops, "vertex_index", 1, "i")
        positions = values(mesh.vertices, "co", 3)
        by_corner = {"NORMAL": (corner_normals(mesh), 3)}
        for layer in mesh.uv_layers:
            if layer.active_render or "TEXCOORD_0" not in by_corner:
                uvs = values(layer.data, "uv", 2)
                uvs[1::2] = array("f", [1 - v for v in uvs[1::2]])
                by_corner["TEXCOORD_0"] = (uvs, 2)
        primitives = []
        for slot, own in sorted(by_slot.items()):
            used = {corner: i for i, corner in enumerate(dict.fromkeys(own))}
            attributes = {name: self.glb.add_accessor(picked(data, width, used), width)
                          for name, (data, width) in by_corner.items()}
            attributes["POSITION"] = self.glb.add_accessor(
                picked(positions, 3, (vertices[corner] for corner in used)), 3)
            indices = array("I", [used[corner] for corner in own]).tobytes()
            primitives.append({
                "attributes": attributes,
                "indices": self.glb.add_accessor(indices, 1, UNSIGNED),
                **self.material(slots[slot].material if slots else None),
            })
        name = getattr(item.original.data, "name", mesh.name)
        return {"mesh": self.glb.add("meshes", {"name": name, "primitives": primitives})}

    def material(self, material: Any) -> dict[str, int]:
        """Faces without one are one-sided, as in an engine."""
        if material is None:
            return {}
        material = material.original
        if material not in self.materials:
            self.materials[material] = self.glb.add("materials", self.described(material))
        return {"material": self.materials[material]}

    def described(self, material: Any) -> dict[str, Any]:
        colour = list(material.diffuse_color)
        pbr = {"baseColorFactor": colour, "roughnessFactor": material.roughness}
        result = {"name": material.name, "pbrMetallicRoughness": pbr,
                  "doubleSided": not material.use_backface_culling}
        output = material.node_tree and material.use_nodes and (
            material.node_tree.get_output_node("EEVEE")
            or material.node_tree.get_output_node("CYCLES"))
        nodes = upstream(output.inputs["Surface"]) if output else []
        by_picture = False
        if shader := next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None):
            by_picture = self.describe_principled(shader.inputs, result)
        elif nodes and (picture := image_for(output.inputs["Surface"])):
            colour[:3] = [1, 1, 1]
            pbr["baseColorTexture"] = self.texture(picture)
        if any(node.type in {"BSDF_TRANSPARENT", "BSDF_GLASS"} for node in nodes):
            colour[3] = UNKNOWN_OPACITY
        # From 4.2 the nodes alone say whether light passes.
        method = material.blend_method if bpy.app.version < (4, 2) else "BLEND"
        if method != "OPAQUE" and (by_picture or colour[3] < 1):
            result["alphaMode"] = "MASK" if method == "CLIP" and by_picture else "BLEND"
        return result

    def describe_principled(self, inputs: Any, result: dict[str, Any]) -> bool:
        """Returns whether its alpha is that of its picture."""
        pbr = result["pbrMetallicRoughness"]
        base, alpha = inputs["Base Color"], inputs["Alpha"]
        picture = image_for(base)
        mask = image_for(alpha)
        by_picture = bool(picture and mask and mask.image == picture.image)
        if picture:
            pbr["baseColorTexture"] = self.texture(picture)
        pbr["baseColorFactor"][:] = [
            *([1, 1, 1] if picture else base.default_value[:3]),
            1 if by_picture else UNKNOWN_OPACITY if alpha.is_linked else alpha.default_value,
        ]
        pbr["roughnessFactor"] = inputs["Roughness"].default_value
        glow = inputs.get("Emission Color") or inputs["Emission"]
        if not glow.is_linked:
            strength = inputs["Emission Strength"].default_value
            result["emissiveFactor"] = [min(1, strength * c) for c in glow.default_value[:3]]
        passing = inputs.get("Transmission Weight") or inputs["Transmission"]
        if share := UNKNOWN_OPACITY if passing.is_linked else passing.default_value:
            result["extensions"] = {"KHR_materials_transmission": {"transmissionFactor": share}}
        return by_picture

    def texture(self, node: Any) -> dict[str, int]:
        """A picture in a file is only named, so that snag decides whether it may be read."""
        image = node.image.original
        if image not in self.images:
            entry: dict[str, Any] = {"name": image.name}
            if image.packed_file:
                entry["bufferView"] = self.glb.add_view(image.packed_file.data)
            else:
                path = bpy.path.abspath(image.filepath or "//" + image.name, library=image.library)
                entry["uri"] = quote(self.relative(path) if image.filepath.startswith("//")
                                     else path)
            self.images[image] = self.glb.add("images", entry)
        wrap = {"REPEAT": 10497, "MIRROR": 33648}.get(node.extension, 33071)
        sampler = self.glb.add("samplers", {"wrapS": wrap, "wrapT": wrap})
        return {"index": self.glb.add("textures", {"source": self.images[image],
                                                   "sampler": sampler})}
