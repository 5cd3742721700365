"""Each example does what its opening comment says. Usage: test_examples.py FOLDER"""

import itertools
import math
import subprocess
import sys
import unittest
from pathlib import Path


def table(example: str) -> list[list[str]]:
    """The words of each line under the heading."""
    output = subprocess.check_output([Path(sys.argv[1]) / example], text=True)
    return [line.split() for line in output.splitlines()[1:]]


def phases(rows: list[list[str]]) -> list[str]:
    return [state for state, _ in itertools.groupby(" ".join(row[3:]) for row in rows)]


class Examples(unittest.TestCase):
    def test_walk_follows_the_hills_to_their_edge(self) -> None:
        *on_terrain, last = table("walk")
        self.assertEqual(len(on_terrain), 24)
        self.assertEqual(last[3:], ["off", "the", "edge"])
        for row in on_terrain:
            x, z, triangle, height = map(float, row[1:5])
            hills = 2 + 1.5 * math.sin(0.6 * x) + 0.5 * math.cos(0.5 * z)
            # A chord strays from the curve by an eighth of its second derivative: 0.083 in all.
            self.assertAlmostEqual(height, hills, delta=0.085)
            cell_z, cell_x = divmod(triangle // 2, 16)
            self.assertTrue(cell_x <= x <= cell_x + 1 and cell_z <= z <= cell_z + 1)

    def test_boxes_drops_crouches_and_stops_at_the_wall(self) -> None:
        rows = table("boxes")
        self.assertEqual(phases(rows), ["standing", "falling", "standing", "crouching", "standing"])
        self.assertEqual(tuple(map(float, rows[-1][1:3])), (8.6, 0))

    def test_character_finishes_the_course(self) -> None:
        rows = table("character")
        self.assertEqual(
            phases(rows),
            ["standing", "in the air", "standing", "crouching", "standing", "standing, carried up"],
        )
        self.assertAlmostEqual(float(rows[-1][1]), 16.5, delta=0.1)
        self.assertGreater(float(rows[-1][2]), 3)

    def test_open_world_ends_alike_and_its_memory_stays_level(self) -> None:
        plain, interrupted = table("open_world")
        self.assertEqual(plain[-1], interrupted[-1])
        self.assertEqual(plain[2:4], ["0", "0"])
        self.assertGreaterEqual(min(map(int, interrupted[2:4])), 10)
        for row in (plain, interrupted):
            kilometres, height, _, _, early_bytes, late_bytes = map(float, row[:-1])
            self.assertGreaterEqual(kilometres, 100)
            # The lowest ground is at -1.5 m, the highest at 4.5 m, and a jump adds a few metres.
            self.assertTrue(-1.5 < height < 10)
            self.assertTrue(0 < late_bytes <= early_bytes)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
