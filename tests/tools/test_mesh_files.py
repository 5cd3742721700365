"""The mesh readers, on files whose shape is known. Usage: test_mesh_files.py SURVEY"""

import base64
import json
import math
import re
import struct
import sys
import unittest
from typing import Any

from test_survey import SurveyCase, floors

RAMP = [0, 0, 0, 0, 0, 10, 10, 1, 10, 10, 1, 0]  # four corners, at a height of x / 10
COMPONENT_TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Gltf:
    """The ramp under one node, for a test to change."""

    def __init__(self) -> None:
        self.data = b""
        self.node: dict[str, Any] = {"mesh": 0}
        self.primitive: dict[str, Any] = {}
        self.mesh: dict[str, Any] = {"primitives": [self.primitive]}
        self.json: dict[str, Any] = {
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [self.node],
            "meshes": [self.mesh], "accessors": [], "bufferViews": []}
        self.attributes = self.primitive["attributes"] = {"POSITION": self.accessor(RAMP)}
        self.primitive["indices"] = self.accessor([0, 1, 2, 0, 2, 3], "SCALAR", "H")

    def view(self, values: list, code: str, **more: Any) -> int:
        packed = struct.pack(f"<{len(values)}{code}", *values)
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed), **more})
        self.data += packed + bytes(-len(packed) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, values: list, kind: str = "VEC3", code: str = "f", **more: Any) -> int:
        self.json["accessors"].append(
            {"bufferView": self.view(values, code), "componentType": COMPONENT_TYPES[code],
             "type": kind, "count": len(values) // WIDTHS[kind], **more})
        return len(self.json["accessors"]) - 1

    def require(self, extension: str) -> None:
        self.json["extensionsUsed"] = self.json["extensionsRequired"] = [extension]

    def text(self, uri: str = "") -> str:
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.data), "uri": uri}]})

    def glb(self) -> bytes:
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class MeshCase(SurveyCase):
    def assert_floors(self, name: str, options: str, wanted: list[float]) -> None:
        found = floors(self.survey(name, options))
        self.assertEqual([round(h, 3) for h in found], [round(h, 3) for h in wanted])


class GltfFiles(MeshCase):
    def check(self, gltf: Gltf, point: str, *wanted: float) -> None:
        self.assert_floors(self.write("a.gltf", gltf.text()), "--at " + point, list(wanted))
        self.assert_floors(self.write("a.glb", gltf.glb()), "--at " + point, list(wanted))

    def test_slight_transforms_count(self) -> None:
        gltf = Gltf()
        gltf.node["scale"] = [1.009] * 3
        self.check(gltf, "10.05 10.05", 1.005)
        gltf = Gltf()
        gltf.node["rotation"] = [0, 0, math.sin(0.0045), math.cos(0.0045)]
        self.check(gltf, "9 5", 9 * math.tan(math.atan(0.1) + 0.009))
        gltf = Gltf()
        gltf.node["matrix"] = [1, 0.002, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0.005, 0, 1]
        self.check(gltf, "5 5", 0.515)

    def test_quantized_positions(self) -> None:
        gltf = Gltf()
        gltf.require("KHR_mesh_quantization")
        padded = [0, 0, 0, 9, 0, 0, 1000, 9, 1000, 100, 1000, 9, 1000, 100, 0, 9]
        gltf.attributes["POSITION"] = gltf.accessor(padded, code="H", count=4)
        gltf.json["bufferViews"][-1]["byteStride"] = 8
        gltf.node["scale"] = [0.01] * 3
        self.check(gltf, "5 5", 0.5)
        gltf.attributes["POSITION"] = gltf.accessor([-100 * v for v in RAMP], code="h", normalized=True)
        gltf.node["scale"] = [-327.67] * 3
        self.check(gltf, "5 5", 0.5)

    def test_instances_are_placed_within_their_node(self) -> None:
        gltf = Gltf()
        gltf.require("EXT_mesh_gpu_instancing")
        gltf.node["translation"] = [0, 7, 0]
        gltf.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {
            "TRANSLATION": gltf.accessor([20, 0, 0, 50, 0, 10]),
            "ROTATION": gltf.accessor([0, 0, 0, 1, 0, 1, 0, 0], "VEC4"),
            "SCALE": gltf.accessor([1, 1, 1, 1, 3, 1])}}}
        self.check(gltf, "22 5", 7.2)
        self.check(gltf, "42 5", 9.4)
        self.check(gltf, "5 5")

    def test_default_morph_weights(self) -> None:
        gltf = Gltf()
        sparse = {"count": 2, "values": {"bufferView": gltf.view([0, 8, 0] * 2, "f")},
                  "indices": {"bufferView": gltf.view([2, 3], "B"), "componentType": 5121}}
        gltf.json["accessors"].append({"componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse})
        gltf.primitive["targets"] = [{"POSITION": 2}, {"POSITION": gltf.accessor([0, 4, 0] * 4)}]
        self.check(gltf, "5 5", 0.5)
        gltf.mesh["weights"] = [0, 0.5]
        self.check(gltf, "5 5", 2.5)
        gltf.node["weights"] = [1, 0]
        self.check(gltf, "5 5", 4.5)

    def test_joints_place_a_skinned_mesh(self) -> None:
        gltf = Gltf()
        gltf.node.update(skin=0, translation=[0, 100, 0])
        gltf.json["nodes"] += [{"children": [2]}, {"translation": [0, 9, 0]}]
        gltf.json["scenes"][0]["nodes"].append(1)
        down_one = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1]
        gltf.json["skins"] = [{"joints": [1, 2], "inverseBindMatrices": gltf.accessor(down_one * 2, "MAT4")}]
        gltf.attributes["JOINTS_0"] = gltf.accessor([0, 1, 0, 0] * 4, "VEC4", "B")
        gltf.attributes["WEIGHTS_0"] = gltf.accessor([0.75, 0.25, 0, 0] * 4, "VEC4")
        self.check(gltf, "5 5", 0.5 - 1 + 9 / 4)

    def test_strips_and_fans(self) -> None:
        for mode, order in ((5, [1, 2, 0, 3]), (6, [0, 1, 2, 3])):
            gltf = Gltf()
            gltf.primitive.update(mode=mode, indices=gltf.accessor(order, "SCALAR", "B"))
            self.check(gltf, "1 5", 0.1)
            self.check(gltf, "9 5", 0.9)

    def test_only_the_default_scene_counts(self) -> None:
        gltf = Gltf()
        gltf.json["nodes"].append({"mesh": 0, "translation": [0, 3, 0]})
        gltf.json.update(scene=1, scenes=[{"nodes": [0]}, {"nodes": [1]}])
        self.check(gltf, "5 5", 3.5)

    def test_an_escaped_buffer_name_and_a_missing_texture(self) -> None:
        gltf = Gltf()
        gltf.json["images"] = [{"uri": "gone.png"}]
        (self.folder / "art").mkdir()
        self.write("art/my level+\u00e9.bin", gltf.data)
        self.write("art/a.gltf", gltf.text("my%20level%2B%C3%A9.bin"))
        self.assert_floors("art/a.gltf", "--at 5 5", [0.5])

    def test_bad_files_name_the_cause(self) -> None:
        causes = {
            "EXT_meshopt_compression": lambda g: g.require("EXT_meshopt_compression"),
            "buffer view 0 is too short": lambda g: g.json["accessors"][0].update(count=5),
            "past the 3 vertices": lambda g: g.json["accessors"][0].update(count=3),
            "node 0 has two parents": lambda g: g.node.update(children=[0]),
            "there is no mesh 4": lambda g: g.node.update(mesh=4),
        }
        for cause, spoil in causes.items():
            with self.subTest(cause):
                gltf = Gltf()
                spoil(gltf)
                self.assert_refused(self.write("bad.gltf", gltf.text()), "", cause)
        self.assert_refused(self.write("bad.gltf", Gltf().text("gone.bin")), "", "gone.bin")
        self.assert_refused(self.write("cut.glb", Gltf().glb()[:-9]), "", "not a readable glTF")
        pointer = "version https://git-lfs.github.com/spec/v1\nsize 9\n"
        self.assert_refused(self.write("lfs.glb", pointer), "", "git lfs pull")


COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit name="cm" meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a" count="12">0 0 0 1000 0 100 1000 1000 100 0 1000 0</float_array>
<technique_common><accessor source="#a" count="4" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="1"><input semantic="VERTEX" source="#v" offset="0"/><vcount>4</vcount>
<p>0 1 2 3</p></polylist></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><scale>1 1 1.008</scale>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


class OtherFiles(MeshCase):
    def test_collada_keeps_its_coordinates(self) -> None:
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.write("ramp.dae", COLLADA.encode(encoding))
            self.assert_floors("ramp.dae", "--z-up --scale 0.01 --at 5 5", [0.504])

    def test_dxf_keeps_its_coordinates(self) -> None:
        face = "10 0 20 0 30 3 11 4 21 0 31 3 12 4 22 4 32 3 13 0 23 4 33 3"
        words = f"0 SECTION 2 ENTITIES 0 3DFACE 8 floor {face} 0 ENDSEC 0 EOF "
        self.assert_floors(self.write("a.dxf", words.replace(" ", "\n")), "--z-up --at 1 2", [3])

    def test_a_level_on_its_side_gets_a_hint(self) -> None:
        self.assertIn("give --z-up", self.survey(self.write("ramp.dae", COLLADA)))
        self.assertNotIn("hint", self.survey("ramp.dae", "--z-up"))
        self.assertIn("leave out --z-up", self.survey(self.write("a.gltf", Gltf().text()), "--z-up"))

    def test_concave_faces_from_every_corner_and_both_ways(self) -> None:
        outlines = {  # each with its area
            "L": ([(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)], 12),
            "comb": ([(0, 0), (2, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3),
                      (2, 1), (2, 1), (1, 1), (1, 3), (0, 3)], 11),
            "ring": ([(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1),
                      (1, 1)], 8),
        }
        for name, (outline, area) in outlines.items():
            # Every order is a storey of its own, so one query asks them all.
            turned = [outline[i:] + outline[:i] for i in range(len(outline))]
            faces = turned + [face[::-1] for face in turned]
            points = "".join(f"{x} {y} {z}\n" for y, face in enumerate(faces) for x, z in face)
            size = len(outline)
            lists = [range(y * size, (y + 1) * size) for y in range(len(faces))]
            self.write("a.obj", re.sub(r"(.+)", r"v \1", points) +
                       "".join("f " + " ".join(str(i + 1) for i in f) + "\n" for f in lists))
            self.write("a.off", f"OFF\n{size * len(faces)} {len(faces)} 0\n{points}" +
                       "".join(f"{size} " + " ".join(map(str, f)) + "\n" for f in lists))
            cells = [(x + 0.4, z + 0.3) for x in range(max(outline)[0]) for z in range(4)]
            for path in ("a.obj", "a.off") if name == "L" else ("a.obj",):
                with self.subTest(name + path):
                    counts = [len(floors(self.survey(path, f"--at {x} {z}"))) for x, z in cells]
                    self.assertEqual(sorted(counts), [0] * (len(cells) - area) + [len(faces)] * area)

    def test_an_obj_face_may_come_before_its_vertices(self) -> None:
        self.write("a.obj", "f 1 2 3\nv 0 1 0\nv 4 1 0\nv 0 1 4\n")
        self.assert_floors("a.obj", "--at 1 1", [1])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
