"""Just enough PNG to make heightmaps and to read survey's pictures."""

import struct
import zlib

GREY, RGB = 0, 2


def encode(rows: list[list[int]], bits: int = 16, colour: int = GREY) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    def pack(row: list[int]) -> bytes:
        """The row must fill a whole number of bytes."""
        return int("".join(f"{v:0{bits}b}" for v in row), 2).to_bytes(len(row) * bits // 8, "big")

    width = len(rows[0]) // (3 if colour == RGB else 1)
    header = struct.pack(">IIBBBBB", width, len(rows), bits, colour, 0, 0, 0)
    data = b"".join(b"\0" + pack(row) for row in rows)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def predict(method: int, left: int, above: int, corner: int) -> int:
    if method == 4:
        return min((left, above, corner), key=lambda v: abs(left + above - corner - v))
    return (0, left, above, (left + above) // 2)[method]


def decode_rgb(png: bytes) -> list[list[tuple[int, ...]]]:
    """Rows of pixels, from an 8-bit RGB file with one data chunk."""
    width, height = struct.unpack(">II", png[16:24])
    data = zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4:])
    stride = 3 * width + 1
    above = [0] * (stride + 2)  # each row starts with a black pixel, to the left of its first
    rows = []
    for start in range(0, height * stride, stride):
        row = [0, 0, 0]
        for i, byte in enumerate(data[start + 1:start + stride]):
            row.append((byte + predict(data[start], row[i], above[i + 3], above[i])) % 256)
        rows.append([tuple(row[i:i + 3]) for i in range(3, len(row), 3)])
        above = row
    return rows
