"""The crowd example on small levels of known shape. Usage: test_navigation.py CROWD"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import png_file

Point = tuple[float, float, float]
Quad = list[Point]


def floor(x0: float, x1: float, z0: float, z1: float, y: float = 0) -> Quad:
    return [(x0, y, z0), (x0, y, z1), (x1, y, z1), (x1, y, z0)]


def wall(x: float, z0: float, z1: float, top: float = 3) -> Quad:
    return [(x, 0, z0), (x, 0, z1), (x, top, z1), (x, top, z0)]


# Two rooms of 10 x 10 m, with a door for one at the end of the wall between them.
ROOMS = [floor(0, 20, 0, 10), wall(10, 0, 8.5)]


def terrace(height: float) -> list[Quad]:
    return [floor(0, 10, 0, 10), wall(10, 0, 10, height), floor(10, 20, 0, 10, height)]


class Navigation(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, quads: list[Quad]) -> str:
        text = "".join("".join(f"v {x} {y} {z}\n" for x, y, z in quad) + "f -4 -3 -2 -1\n"
                       for quad in quads)
        (self.folder / "level.obj").write_text(text)
        return "level.obj"

    def run_crowd(self, path: str, options: str, status: int = 0) -> str:
        result = subprocess.run([sys.argv[1], path, *options.split()], cwd=self.folder, text=True,
                                capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr if status else result.stdout

    def number(self, label: str, report: str) -> int:
        return int(re.findall(rf"^{label}: (\d+)", report, re.MULTILINE)[0])

    def assert_area(self, report: str, width: float, depth: float) -> None:
        """The mesh keeps one or two radii from each edge."""
        area = self.number("walkable", report)
        self.assertGreater(area, (width - 1.2) * (depth - 1.2))
        self.assertLess(area, (width - 0.6) * (depth - 0.6))

    def test_two_streams_pass_through_one_door_and_not_through_the_wall(self) -> None:
        self.assertIn("arrived: 50 of 50", self.run_crowd(self.write(ROOMS), "--count 50"))
        rows = png_file.decode_rgb((self.folder / "crowd.png").read_bytes())
        middle = [row[len(row) // 2] for row in rows]
        self.assertEqual(set(middle[:len(rows) * 3 // 4]), {(0, 0, 0)})
        self.assertTrue(any(len(set(pixel)) > 1 for pixel in middle), "no path in the door")

    def test_a_step_joins_two_floors_only_if_the_character_can_climb_it(self) -> None:
        for height, width in ((0.3, 20), (0.36, 10)):
            report = self.run_crowd(self.write(terrace(height)), "--count 10")
            self.assert_area(report, width, 10)
            self.assertIn("arrived: 10 of 10", report)

    def test_the_back_of_a_floor_is_walkable_but_a_front_is_preferred(self) -> None:
        ceiling = floor(0, 20, 0, 20, 3)[::-1]
        self.assert_area(self.run_crowd(self.write([ceiling]), "--count 1"), 20, 20)
        self.assert_area(self.run_crowd(self.write([ceiling, floor(0, 8, 0, 8)]), "--count 1"), 8, 8)

    def test_chooses_a_part_of_a_large_level_with_z_up(self) -> None:
        far_apart = [floor(0, 20, 0, 20), floor(0, 8, -1000, -992)]
        path = self.write([[(x, -z, y) for x, y, z in quad] for quad in far_apart])
        self.assert_area(self.run_crowd(path, "--z-up --at 4 996 --count 1"), 8, 8)

    def test_a_heightmap_opens_and_is_not_overwritten(self) -> None:
        (self.folder / "crowd.png").write_bytes(png_file.encode([[0, 1], [0, 1]]))
        self.assertIn("overwrite", self.run_crowd("crowd.png", "--cell 10", 1))
        self.assert_area(self.run_crowd("crowd.png", "--cell 10 --png out.png --count 1"), 10, 10)

    def test_says_why_there_is_no_crowd(self) -> None:
        self.assertIn("nothing is walkable", self.run_crowd(self.write([wall(0, 0, 10)]), "", 1))
        self.assertIn("room for only", self.run_crowd(self.write(ROOMS), "--count 2000", 1))

    @unittest.skipUnless(os.environ.get("FOOTHOLD_DATA_DIR"), "FOOTHOLD_DATA_DIR is not set")
    def test_95_percent_cross_the_dungeon_in_two_minutes(self) -> None:
        path = Path(os.environ["FOOTHOLD_DATA_DIR"]) / "levels/recast/dungeon.obj"
        report = self.run_crowd(str(path), "--count 500 --seconds 120")
        self.assertGreaterEqual(self.number("arrived", report), 475)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
