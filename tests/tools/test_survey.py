"""survey on small files whose answers are known. Usage: test_survey.py SURVEY"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Union

import png_file

# A floor at 0.5 under a ramp that rises from 2 to 4 along x.
HOUSE = """v 0 0.5 0
v 4 0.5 0
v 4 0.5 4
v 0 0.5 4
v 0 2 0
v 4 4 0
v 0 2 4
f 1 2 3 4
f 5 6 7
"""
HILL = [[0, 1000, 2000], [300, 40000, 500]]


def r16(rows: list[list[int]]) -> bytes:
    return b"".join(struct.pack(f"<{len(row)}H", *row) for row in rows)


def floors(report: str) -> list[float]:
    return [float(h) for h in re.findall(r"^(?:height|below): (\S+)$", report, re.MULTILINE)]


class SurveyCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name: str, content: Union[str, bytes]) -> str:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run_survey(self, path: str, options: str) -> "subprocess.CompletedProcess[str]":
        command = [sys.argv[1], path, *options.split()]
        return subprocess.run(command, cwd=self.folder, text=True, capture_output=True)

    def survey(self, path: str, options: str = "") -> str:
        """The report, less its timing."""
        result = self.run_survey(path, options)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return re.sub(r"(build|load) time: .*\n", "", result.stdout)

    def assert_refused(self, path: str, options: str, cause: str, status: int = 1) -> None:
        result = self.run_survey(path, options)
        self.assertEqual(result.returncode, status)
        self.assertIn(cause, result.stderr)


class Baking(SurveyCase):
    def test_a_baked_level_gives_the_same_report(self) -> None:
        z_up = re.sub(r"v (\S+) (\S+) (\S+)", r"v \1 \3 \2", HOUSE)
        for name, content, options in [
            ("house.obj", HOUSE, "--scale 2"),
            ("house.obj", z_up, "--z-up"),
            ("hill_3x2.r16", r16(HILL), "--little-endian --cell 2 --height-scale 0.0001"),
        ]:
            report = self.survey(self.write(name, content), f"{options} --at 1 1 --bake out")
            size = (self.folder / "out").stat().st_size
            again = self.survey("out", "--at 1 1") + f"baked: {size} bytes\n"
            self.assertTrue(floors(again))
            self.assertEqual(again, re.sub(r"samples: .*\n", "", report))

    def test_refusals_name_the_cause(self) -> None:
        self.survey(self.write("house.obj", HOUSE), "--bake out")
        self.assert_refused("house.obj", "--bake ./house.obj", "would overwrite")
        self.assert_refused("house.obj", "--bake nowhere/out", "nowhere/out")
        self.assert_refused("out", "--scale 2", "bake it again")
        self.assert_refused("out", "--z-up", "bake it again")
        cut = self.write("cut", (self.folder / "out").read_bytes()[:-1])
        self.assert_refused(cut, "", "cut short")


class Meshes(SurveyCase):
    def test_reports_size_bounds_and_every_floor(self) -> None:
        report = self.survey(self.write("house.obj", HOUSE), "--at 1 1")
        self.assertIn("triangles: 3\nbounds: (0, 0.5, 0) to (4, 4, 4)\nmemory: ", report)
        self.assertIn("height: 2.5\n  triangle 2, slope 26.6 degrees\n", report)
        self.assertEqual(floors(report), [2.5, 0.5])  # the floor once, though on its diagonal
        self.assertIn("no floor at -1, 1", self.survey("house.obj", "--at -1 1"))

    def test_scale_and_z_up(self) -> None:
        z_up = re.sub(r"v (\S+) (\S+) (\S+)", r"v \1 \3 \2", HOUSE)
        report = self.survey(self.write("house.obj", z_up), "--z-up --scale 10 --at 10 20")
        self.assertEqual(floors(report), [25, 5])

    def test_spelling_does_not_matter(self) -> None:
        clean = self.survey(self.write("house.obj", HOUSE), "--at 1 1")
        spellings: dict[str, Union[str, bytes]] = {
            "crlf.obj": HOUSE.replace("\n", "\r\n"),
            "cr.obj": HOUSE.replace("\n", "\r"),
            "bom.obj": "\ufeff" + HOUSE,
            "utf16.obj": HOUSE.encode("utf-16"),
            "tabs.obj": HOUSE.replace(" ", "\t"),
            "UPPER.OBJ": HOUSE.rstrip(),
            "indented.obj": HOUSE.replace("\n", "  # note\n\n  "),
            "numbers.obj": HOUSE.replace("0.5", "+.05E+001"),
            "continued.obj": HOUSE.replace("f 1 2 ", "f 1 2 \\\r\n"),
            "relative.obj": HOUSE.replace("f 5 6 7", "vn 0 1 0\nf -3//1 -2//1 -1//1"),
            "no material.obj": "mtllib gone.mtl\nusemtl stone\nl 1 2\n" + HOUSE,
        }
        for name, content in spellings.items():
            with self.subTest(name):
                self.assertEqual(self.survey(self.write(name, content), "--at 1 1"), clean)

    def test_a_concave_face_keeps_its_notch(self) -> None:
        arrow = "v 0 1 0\nv 2 1 3\nv 4 1 0\nv 2 1 4\nf 1 2 3 4\n"
        self.assertEqual(floors(self.survey(self.write("arrow.obj", arrow), "--at 2 1")), [])
        self.assertEqual(floors(self.survey("arrow.obj", "--at 2 3.5")), [1])

    def test_gltf_nodes_place_each_instance(self) -> None:
        self.write("ramp.bin", struct.pack("<9f", 0, 0, 0, 4, 2, 0, 0, 0, 4))
        gltf = {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [
                {"mesh": 0, "translation": [0, 10, 0], "children": [1]},
                {"mesh": 0, "translation": [0, 5, 0], "scale": [1, 2, 1]},
            ],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "ramp.bin", "byteLength": 36}],
        }
        report = self.survey(self.write("RAMPS.GLTF", "\ufeff" + json.dumps(gltf)), "--at 1 1")
        self.assertEqual(floors(report), [16, 10.5])

    def test_an_empty_object_does_no_harm(self) -> None:
        facet = "facet normal 0 1 0\nouter loop\nvertex 0 1 0\nvertex 4 1 0\nvertex 0 1 4\nendloop"
        stl = f"solid floor\n{facet}\nendfacet\nendsolid floor\nsolid empty\nendsolid empty\n"
        self.assertEqual(floors(self.survey(self.write("two.stl", stl), "--at 1 1")), [1])

    def test_bad_files_name_the_cause(self) -> None:
        causes = {
            "": "no triangles",
            "v 0 0 0\nv 1 0 0\nl 1 2\n": "no triangles",
            HOUSE.replace("0.5", "0,5"): "line 1: '0,5'",
            HOUSE.replace("4 4 0", "4 nan 0"): "line 6: 'nan'",
            HOUSE.replace("4 4 0", "4 4"): "line 6: a vertex needs three numbers",
            HOUSE.replace("6 7", "6 8"): "line 9: index 8 is past the 7 vertices",
            HOUSE.replace("6 7", "6 0"): "line 9: '0' names no vertex",
        }
        for content, cause in causes.items():
            with self.subTest(cause):
                self.assert_refused(self.write("bad.obj", content), "", cause)
        self.assert_refused("absent.obj", "", "absent.obj: cannot be opened")

    def test_bad_options_name_the_cause(self) -> None:
        self.write("house.obj", HOUSE)
        self.assert_refused("house.obj", "--scale 1,5", "a positive number, not '1,5'", 2)
        self.assert_refused("house.obj", "--at 1", "--at needs two numbers", 2)
        self.assert_refused("house.obj", "--png", "--png needs OUT", 2)
        self.assert_refused("house.obj", "--size 4 1.5", "a whole number from 2", 2)
        self.assert_refused("house.obj", "other.obj", "'other.obj' is one argument too many", 2)
        self.assert_refused("house.obj", "--zup", "no option --zup", 2)
        self.assert_refused("house.obj", "--cell 2", "for heightmaps only")
        self.assert_refused("house.obj", "--png absent/map.png", "absent/map.png: ")

    def test_every_real_level_has_the_triangles_of_its_faces(self) -> None:
        if not os.environ.get("FOOTHOLD_DATA_DIR"):
            self.skipTest("FOOTHOLD_DATA_DIR is not set")
        for path in Path(os.environ["FOOTHOLD_DATA_DIR"]).resolve().rglob("*.obj"):
            faces = re.findall(r"^\s*f\s([^#\n]*)", path.read_text("latin-1"), re.MULTILINE)
            count = sum(max(len(face.split()) - 2, 0) for face in faces)
            with self.subTest(path.name):
                if count:
                    self.assertIn(f"triangles: {count}\n", self.survey(str(path)))
                else:
                    self.assert_refused(str(path), "", "no triangles")


class Heightmaps(SurveyCase):
    def test_png_and_r16_agree(self) -> None:
        options = "--cell 2 3 --height-scale 0.25 --at 2 3"
        report = self.survey(self.write("hill.png", png_file.encode(HILL)), options)
        self.assertIn("triangles: 4\nsamples: 3 x 2\nbounds: (0, 0, 0) to (4, 10000, 3)\n", report)
        self.assertEqual(floors(report), [10000])
        self.assertEqual(self.survey(self.write("hill_3x2_v2.R16", r16(HILL)), options), report)
        self.assertEqual(self.survey(self.write("a_2x3.r16", r16(HILL)), options + " --size 3 2"),
                         report)
        self.assertEqual(floors(self.survey("hill.png", options + " --z-up")), [10000])

    def test_options_may_come_before_the_file(self) -> None:
        self.write("hill.png", png_file.encode(HILL))
        self.assertEqual(floors(self.survey("--cell=2", "hill.png --at 2 2")), [40000])
        self.assertIn("no floor at -1, -2", self.survey("--at", "-1 -2 --cell 2 3 -- hill.png"))

    def test_a_square_r16_needs_no_size(self) -> None:
        report = self.survey(self.write("square.r16", r16([[1, 2], [3, 4]])), "--cell 5 --at 0 5")
        self.assertEqual(floors(report), [3])

    def test_an_8_bit_png_keeps_its_values(self) -> None:
        self.write("low.png", png_file.encode([[0, 255], [7, 9]], bits=8))
        self.assertEqual(floors(self.survey("low.png", "--at 1 0")), [255])

    def test_bad_files_name_the_cause(self) -> None:
        colour = png_file.encode([[1, 1, 1, 9, 0, 0]] * 2, bits=8, colour=png_file.RGB)
        self.assert_refused(self.write("colour.png", colour), "", "pixel 1, 0 has a colour")
        self.assert_refused(self.write("cut.png", colour[:40]), "", "not a readable PNG")
        self.assert_refused(self.write("hill.r16", r16(HILL)), "", "give --size COLUMNS ROWS")
        self.assert_refused("hill.r16", "--size 4 2", "6 samples are not 4 x 2")
        self.assert_refused(self.write("odd.r16", b"123"), "", "no whole number")
        self.assert_refused("cut.png", "--png ./cut.png", "would overwrite")


class Pictures(SurveyCase):
    def test_shows_flat_steep_and_missing_ground(self) -> None:
        # A strip 32 long: flat, then a gap, then a slope of 63 degrees.
        profile = ((0, 0), (8, 0), (24, 0), (32, 16))
        strip = "".join(f"v {x} {y} 0\nv {x} {y} 1\n" for x, y in profile) + "f 1 2 4 3\nf 5 6 8 7"
        report = self.survey(self.write("strip.obj", strip), "--png m.png")
        self.assertIn("1024 x 32; 50.0% of the ground is steeper", report)
        row = png_file.decode_rgb((self.folder / "m.png").read_bytes())[16]
        flat, missing, steep = row[128], row[512], row[896]
        self.assertGreater(flat[1], max(flat[0], 60))
        self.assertLess(max(missing), 30)
        self.assertGreater(steep[0], 3 * steep[1])

    def test_zooms_in_on_a_house_on_a_plain(self) -> None:
        plain = "v -512 0 -512\nv 512 0 -512\nv 512 0 512\nv -512 0 512\nf -4 -3 -2 -1\n"
        report = self.survey(self.write("plain.obj", HOUSE + plain), "--png m.png")
        self.assertIn("only x -2 to 6, z -2 to 6;", report)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
