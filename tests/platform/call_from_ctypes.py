"""Calls the shared library as a binding would. Usage: call_from_ctypes.py LIBRARY"""

import ctypes
import sys
import unittest
from ctypes import c_bool, c_char, c_float, c_int, c_size_t, c_uint16, c_uint32, c_uint64, c_void_p


class Vec3(ctypes.Structure):
    _fields_ = [("x", c_float), ("y", c_float), ("z", c_float)]


class Hit(ctypes.Structure):
    _fields_ = [
        ("point", Vec3), ("normal", Vec3), ("face_normal", Vec3),
        ("distance", c_float), ("u", c_float), ("v", c_float),
        ("triangle", c_uint32), ("material", c_uint16),
        ("started_inside", c_bool), ("collider", c_uint64),
    ]


class Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", c_char * 160)]


class MeshDef(ctypes.Structure):
    _fields_ = [
        ("positions", ctypes.POINTER(Vec3)), ("vertex_count", c_size_t), ("stride", c_size_t),
        ("indices", c_void_p), ("indices16", c_void_p), ("index_count", c_size_t),
        ("materials", c_void_p), ("up", c_int), ("allocator", c_void_p * 3),
    ]


foothold = ctypes.CDLL(sys.argv[1])
foothold.fh_mesh_create.argtypes = [ctypes.POINTER(MeshDef), ctypes.POINTER(Error)]
foothold.fh_mesh_create.restype = c_void_p
foothold.fh_mesh_ground.argtypes = [c_void_p, Vec3, c_float, ctypes.POINTER(Hit)]
foothold.fh_mesh_ground.restype = c_bool
foothold.fh_mesh_destroy.argtypes = [c_void_p]
foothold.fh_mesh_destroy.restype = None


def ramp(top: float) -> MeshDef:
    """One triangle that rises from 0 at x = 0 to top at x = 4."""
    corners = (Vec3 * 3)(Vec3(0, 0, 0), Vec3(4, top, 0), Vec3(0, 0, 4))
    return MeshDef(positions=corners, vertex_count=3)


class CallFromCtypes(unittest.TestCase):
    def test_finds_the_ground(self) -> None:
        mesh = foothold.fh_mesh_create(ramp(3), None)
        self.assertIsNotNone(mesh)
        self.addCleanup(foothold.fh_mesh_destroy, mesh)
        hit = Hit(triangle=7, collider=7)
        self.assertTrue(foothold.fh_mesh_ground(mesh, Vec3(2, 10, 1), 100, hit))
        self.assertEqual((hit.point.y, hit.distance, hit.triangle, hit.collider), (1.5, 8.5, 0, 0))
        self.assertAlmostEqual(hit.normal.y, 0.8, places=6)
        self.assertFalse(foothold.fh_mesh_ground(mesh, Vec3(9, 10, 1), 100, hit))

    def test_reads_an_error(self) -> None:
        error = Error()
        self.assertIsNone(foothold.fh_mesh_create(ramp(float("nan")), error))
        self.assertIn(b"vertex 1", error.message)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
