"""The heightmap readers, on one slope saved in many ways. Usage: test_heightmap_files.py SURVEY"""

import math
import struct
import sys
import unittest
import zlib
from typing import Union

import png_file
from test_survey import SurveyCase, floors


def slope(columns: int = 33, rows: int = 33) -> list[list[int]]:
    """2214 high at column 4, row 2."""
    return [[1000 + 300 * column + 7 * row for column in range(columns)] for row in range(rows)]


def gentle(side: int) -> list[list[int]]:
    """22 high at column 4, row 2."""
    return [[5 * column + row for column in range(side)] for row in range(side)]


def pack(rows: list, code: str = "<H") -> bytes:
    return b"".join(struct.pack(f"{code[0]}{len(row)}{code[1]}", *row) for row in rows)


def tiff(rows: list, code: str, tiled: bool = False, no_data: str = "", channels: int = 1) -> bytes:
    """Deflated, in strips of 16 rows or in tiles of 16 x 16."""
    order, columns = code[0], len(rows[0]) // channels
    bands = [rows[top:top + 16] for top in range(0, len(rows), 16)]
    if tiled:
        bands = [[(row[left:left + 16] + [0] * 16)[:16] for row in (band + [[]] * 16)[:16]]
                 for band in bands for left in range(0, columns, 16)]
    blocks = [zlib.compress(pack(band, code)) for band in bands]
    sizes = [len(block) for block in blocks]
    starts = [8 + sum(sizes[:i]) for i in range(len(sizes))]
    tags = {256: [columns], 257: [len(rows)], 258: [8 * struct.calcsize(code)], 259: [8],
            262: [2 if channels == 3 else 1], 277: [channels],
            339: [3 if code[1] in "fd" else 2 if code[1].islower() else 1]}
    tags.update({322: [16], 323: [16], 324: starts, 325: sizes} if tiled else
                {273: starts, 278: [16], 279: sizes})
    fields = [(tag, 4, len(v), pack([v], order + "I")) for tag, v in sorted(tags.items())]
    if no_data:
        fields.append((42113, 2, len(no_data) + 1, no_data.encode() + b"\0"))
    body, directory = b"".join(blocks), struct.pack(order + "H", len(fields))
    for tag, kind, count, value in fields:
        if len(value) > 4:
            body, value = body + value, struct.pack(order + "I", 8 + len(body))
        directory += struct.pack(order + "HHI4s", tag, kind, count, value)
    mark = b"II" if order == "<" else b"MM"
    return mark + struct.pack(order + "HI", 42, 8 + len(body)) + body + directory + bytes(4)


class HeightmapCase(SurveyCase):
    def check(self, name: str, content: Union[str, bytes], height: float, options: str = "") -> None:
        with self.subTest(name):
            report = self.survey(self.write(name, content), options + " --at 4 2")
            self.assertEqual(floors(report), [height])


class BareSamples(HeightmapCase):
    def test_names_and_widths(self) -> None:
        for name in ("terrain.raw", "island_4x4km.r16", "tile_0x1.r16", "33x33 at 2x2m.RAW"):
            self.check(name, pack(slope()), 2214)
        for name in ("wide-64x16.r16", "64X16.raw", "wide 64x16px.r16"):
            self.check(name, pack(slope(64, 16)), 2214)
        self.check("floats.r32", pack([[-h / 8 for h in row] for row in slope()], "<f"), -276.75)
        self.check("floats_33x33.raw", pack(slope(), "<f"), 2214)
        self.check("odd.raw", pack(gentle(33), "<B"), 22)
        self.check("even.raw", pack(gentle(32), "<B"), 22, "--bits 8")
        self.assert_refused("even.raw", "", "--bits 8")
        self.assert_refused("even.raw", "--bits 12", "8, 16 or 32")

    def test_an_oblong_is_not_taken_for_a_square(self) -> None:
        self.assert_refused(self.write("wide.r16", pack(slope(64, 16))), "", "as 64 x 16 rather")
        self.assert_refused(self.write("tall.r16", pack(slope(16, 64))), "", "as 16 x 64 rather")
        self.assert_refused(self.write("a_20x30.r16", pack(slope(30, 20))), "", "as 30 x 20 rather")
        self.assertIn("samples: 32 x 32", self.survey("wide.r16", "--size 32 32"))

    def test_byte_order(self) -> None:
        for name, code in (("mac.r16", ">H"), ("mac.r32", ">f")):
            self.assert_refused(self.write(name, pack(slope(), code)), "", "give --big-endian")
            self.check(name, pack(slope(), code), 2214, "--big-endian")
        plain = [[1500 + h for h in row] for row in gentle(9)]
        self.assert_refused(self.write("plain.r16", pack(plain, ">H")), "", "give --big-endian")
        self.check("mac.r16", pack(slope(), ">H"), 0xA608, "--little-endian")

    def test_unusual_terrain_is_not_mistaken(self) -> None:
        self.check("widened.r16", pack([[256 * h for h in row] for row in gentle(32)]), 22 * 256)
        self.check("stairs.r16", pack([[900 * (r // 2)] * 32 for r in range(32)]), 900)
        self.check("flat.r16", pack([[500] * 32] * 32), 500)
        self.check("ridges.r16", pack([[900 * (c % 2) + r for c in range(32)] for r in range(32)]), 2)


class Images(HeightmapCase):
    def test_a_png_of_few_bits_keeps_its_values(self) -> None:
        for bits in (1, 2, 4):
            rows = [[0] * 8, [0] * 8, [0, 0, 0, 0, 1, 0, 0, 0]]
            self.check(f"{bits}.png", png_file.encode(rows, bits), 1)

    def test_pgm(self) -> None:
        self.check("wide.pgm", b"P5\n# by a tool\n33 9\n65535\n" + pack(slope(33, 9), ">H"), 2214)
        self.check("narrow.pgm", b"P5 9 9 255\n" + pack(gentle(9), "<B"), 22)
        plain = "P2\r\n5 3\r\n9999\r\n" + "\r\n".join(" ".join(map(str, row)) for row in slope(5, 3))
        self.check("plain.pgm", plain, 2214)
        self.assert_refused(self.write("cut.pgm", plain[:-5]), "", "sample 4, 2")
        self.assert_refused(self.write("long.pgm", plain + ".5"), "", "more than its 5 x 3")
        self.assert_refused(self.write("cut.pgm", b"P5 9 9 255\n123"), "", "cut short")

    def test_tiff(self) -> None:
        for code in ("<H", ">H", "<i", ">f", "<d"):
            for tiled in (False, True):
                self.check("a.tif", tiff(slope(40, 20), code, tiled), 2214)
                self.assertEqual(floors(self.survey("a.tif", "--at 39 19")), [12833])
        self.check("sea.TIFF", tiff([[-h for h in row] for row in slope()], "<h"), -2214)
        grey = [[h for h in row for _ in range(3)] for row in gentle(9)]
        self.check("grey.tif", tiff(grey, "<B", channels=3), 22)
        grey[1][7] += 1
        self.assert_refused(self.write("colour.tif", tiff(grey, "<B", channels=3)), "", "pixel 2, 1")
        self.assert_refused(self.write("cut.tif", tiff(grey, "<B")[:30]), "", "not a readable TIFF")

    def test_missing_samples_are_holes(self) -> None:
        for mark, code, tag in ((-9999, "<h", "-9999"), (math.nan, "<f", "")):
            rows: list = slope()
            rows[9][9] = mark
            self.check("gap.tif", tiff(rows, code, no_data=tag), 2214)
            report = self.survey("gap.tif", "--at 8.5 9.5")
            self.assertIn("bounds: (0, 1000, 0)", report)
            self.assertIn("no floor", report)

    def test_other_formats_say_how_to_convert(self) -> None:
        self.assert_refused(self.write("dem.asc", "ncols 2\nnrows 2\n"), "", "gdal_translate")
        self.assert_refused(self.write("N46W123.hgt", pack(slope(), ">h")), "", "gdal_translate")
        self.assert_refused(self.write("map.exr", "v/1"), "", "convert this image")

    def test_steep_terrain_gets_a_hint(self) -> None:
        self.assertIn("check --cell", self.survey(self.write("a.r16", pack(slope()))))
        self.assertNotIn("hint", self.survey("a.r16", "--height-scale 0.001"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
