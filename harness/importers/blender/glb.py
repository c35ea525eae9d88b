"""Just enough of binary glTF to hand a scene over."""

from __future__ import annotations

import json
import struct
from typing import Any

FLOAT = 5126
UNSIGNED = 5125


class Glb:
    def __init__(self) -> None:
        self.root: dict[str, Any] = {"asset": {"version": "2.0"}}
        self.binary = bytearray(4)

    def add(self, kind: str, item: dict[str, Any]) -> int:
        self.root.setdefault(kind, []).append(item)
        return len(self.root[kind]) - 1

    def add_light(self, light: dict[str, Any]) -> int:
        extensions = self.root.setdefault("extensions", {"KHR_lights_punctual": {"lights": []}})
        lights = extensions["KHR_lights_punctual"]["lights"]
        lights.append(light)
        return len(lights) - 1

    def add_view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def add_accessor(self, data: bytes, width: int, component: int = FLOAT) -> int:
        return self.add("accessors", {
            "bufferView": self.add_view(data),
            "componentType": component,
            "count": len(data) // (4 * width),
            "type": "SCALAR" if width == 1 else f"VEC{width}",
        })

    def save(self, path: str) -> None:
        self.root["buffers"] = [{"byteLength": len(self.binary)}]
        text = json.dumps(self.root, allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        with open(path, "wb") as file:
            file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self.binary)))
            file.write(struct.pack("<I4s", len(text), b"JSON") + text)
            file.write(struct.pack("<I4s", len(self.binary), b"BIN"))
            file.write(self.binary)
