/* The table that finds a collider's slot by its id. It is a hash table whose chains run through the
 * slots' indices, with a bucket for each slot. So it grows only when the world's capacity does. */
#ifndef FH_WORLD_ID_TABLE_H
#define FH_WORLD_ID_TABLE_H

#include "world/collider.h"

/* Entry i serves both the bucket i and the slot i. Each field is a slot, or FH_NO_SLOT. */
typedef struct fh_id_entry {
    uint32_t first_in_bucket;
    uint32_t next_after_slot;
} fh_id_entry;

/* Fills the table afresh from the world's colliders. */
void fh_id_table_rebuild(fh_world *world);

/* The collider is in its slot. One that has no id is left out of the table. */
void fh_id_table_insert(fh_world *world, const fh_collider_data *collider);
void fh_id_table_remove(fh_world *world, const fh_collider_data *collider);

#endif
