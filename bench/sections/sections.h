/* Each section prints one or more tables and records its goals. */
#ifndef BENCH_SECTIONS_H
#define BENCH_SECTIONS_H

void section_ground(void);
void section_heights(void);
void section_lone(void);
void section_coherent(void);
void section_grid_coherent(void);
void section_leaks(void);
void section_rays(void);
void section_sweeps(void);
void section_box_sweeps(void);
void section_overlap(void);
void section_hulls(void);
void section_grids(void);
void section_build(void);
void section_load(void);
void section_memory(void);
void section_scaling(void);
void section_cliffs(void);
void section_stress(void);
void section_world(void);
void section_world_batch(void);
void section_characters(void);
void section_frame(void);
void section_crowd(void);
void section_motion(void);

#endif
