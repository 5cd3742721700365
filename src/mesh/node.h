/* A node of the tree that rays and shapes descend: eight boxes, one in each lane. */
#ifndef FH_MESH_NODE_H
#define FH_MESH_NODE_H

#include <stdint.h>

#define FH_NODE_WIDTH 8u
#define FH_ALL_LANES UINT32_MAX

/* Added to a set of lanes that may be empty, so that it has a lowest. */
#define FH_LAST_LANE 0x80u

/* No tree is deeper, which bounds the stack of a query. */
#define FH_MAX_TREE_DEPTH 56u

/* A child's low bits say what it is, and the others where. */
#define FH_CHILD_SHIFT 4u
#define FH_CHILD_KIND 15u

typedef struct fh_node {
    float sides[2][3][FH_NODE_WIDTH]; /* min and max, by axis; an unused lane is inverted */
    uint32_t children[FH_NODE_WIDTH];
} fh_node;

#endif
