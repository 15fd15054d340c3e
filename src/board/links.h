/* A tour, or pieces of one, as the links between its squares. */
#ifndef KTOUR_BOARD_LINKS_H
#define KTOUR_BOARD_LINKS_H

#include "board/board.h"

/* The squares to which one is linked, then NO_SQUARE. All bytes 0xff make none. */
typedef struct {
    Square to[2];
} Links;

static inline uint32_t link_count(Links links)
{
    return (uint32_t)(links.to[0] != NO_SQUARE) + (links.to[1] != NO_SQUARE);
}

static inline bool is_linked(Links links, Square square)
{
    return (links.to[0] == square) | (links.to[1] == square);
}

/* The way on for one who comes by the link from `before`; NO_SQUARE at the end of a run. */
static inline Square other_link(Links links, Square before)
{
    return links.to[0] ^ links.to[1] ^ before;
}

static inline void link_squares(Links *links, Square a, Square b)
{
    links[a].to[links[a].to[0] != NO_SQUARE] = b;
    links[b].to[links[b].to[0] != NO_SQUARE] = a;
}

static inline void unlink_squares(Links *links, Square a, Square b)
{
    links[a] = (Links){{other_link(links[a], b), NO_SQUARE}};
    links[b] = (Links){{other_link(links[b], a), NO_SQUARE}};
}

#endif
