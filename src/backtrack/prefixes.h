/* Cutting a forest into numbered prefixes.
 *
 * Ledgers name units by these numbers, so what follows is frozen, and owes nothing to the kernel's
 * pruning. The prefixes of a root are its opening continued, in every way that stays *viable* and
 * in lexicographic order of squares, until it has `depth` moves more, the board is full, or its
 * *freedom* is below `floor`. A path is viable unless its unvisited squares include one with no
 * way, two with one way, or one with one way that is not an allowed end; a way is a neighbour that
 * is unvisited or last on the path. Freedom is a sum over those squares, by their ways.
 *
 * Prefixes of one depth differ in size a millionfold. Those of one freedom are far more alike. */
#ifndef KTOUR_BACKTRACK_PREFIXES_H
#define KTOUR_BACKTRACK_PREFIXES_H

#include "backtrack/roots.h"
#include "base/control.h"

#define PREFIX_GENERATOR "prefixes-1"

typedef struct {
    uint32_t depth, floor;
} Reach;

typedef struct {
    const Forest *forest;
    Reach reach;
    uint64_t count;
    uint64_t *first_of_root; /* one for each root, then `count` */
    uint8_t *marks;          /* the added moves of every so many prefixes */
    size_t capacity;
} Prefixes;

/* Refuses more than `most`. `control` may be NULL. The prefixes may be freed whatever this
 * returns. */
ktour_status ktour_prefixes_init(Prefixes *prefixes, const Forest *forest, Reach reach,
                                 uint64_t most, const Control *control, Error *error);
void ktour_prefixes_free(Prefixes *prefixes);

/* The most that any root has. It rises by about 16 as the search below doubles. */
uint32_t ktour_freedom_of(const Forest *forest);

uint32_t ktour_root_of_prefix(const Prefixes *prefixes, uint64_t number);
Opening ktour_prefix(const Prefixes *prefixes, uint64_t number);

#endif
