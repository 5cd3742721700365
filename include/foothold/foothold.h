/* foothold: how high the ground is, and characters that walk on it.
 *
 * Conventions of the whole library
 *  - Lengths are in the caller's unit; no tolerance assumes metres. Y is up unless a def says Z.
 *  - Triangles are two-sided and closed: edges and vertices belong to them. Touching overlaps.
 *    A triangle with no area is never hit. Boxes, capsules, cylinders and hulls are solid; any
 *    other mesh has no inside.
 *  - Watertight: no height query or ray passes between triangles or colliders that meet, or through
 *    a crack of up to 4 FLT_EPSILON times the largest coordinate beside it. Borders are exact.
 *    The exception is a height over a crack between two colliders that each have a floor under it.
 *  - A direction may have any non-zero length. Every distance is a length, never a fraction.
 *  - A query with a NaN, a zero direction, an inverted box or a negative radius or distance
 *    misses. max_distance may be FLT_MAX or infinity.
 *  - A result pointer (fh_hit, fh_contact, fh_error, ...) may be NULL. A miss leaves it untouched.
 *  - A function that fills an array returns how many results exist. If they exceed capacity, the
 *    first in the stated order are kept. The array may be NULL when capacity is 0.
 *  - Ties go to the collider that is first in the order of adding, which world.h defines, then to
 *    the lower triangle index.
 *  - The same calls give the same bits on every supported compiler, processor and instruction set,
 *    also where the host flushes denormals, if no input is one: the library rounds vanishing values
 *    to zero itself.
 *  - A call that fails changes nothing.
 *  - Queries and character steps never allocate or lock, and may run on any number of threads.
 *    Changing a world, or a mesh that it holds, needs exclusive access.
 *  - Vectors, poses, shapes and fh_allocator never grow. Other structs may, at their end: zero
 *    them or use their default function, then set fields by name. A new field's zero keeps the
 *    old behaviour. Padding is unspecified.
 */
#ifndef FOOTHOLD_FOOTHOLD_H
#define FOOTHOLD_FOOTHOLD_H

#include <foothold/base.h>
#include <foothold/character.h>
#include <foothold/geometry.h>
#include <foothold/mesh.h>
#include <foothold/world.h>

#endif
