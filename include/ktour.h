/* libktour: find, count, list and check knight's tours.
 *
 * A query says which tours are wanted. Make one, narrow it with the setters, in any order, and ask
 * it as many questions as you like. One thread at a time may use a query, except to cancel;
 * separate queries are independent. The library never prints, and keeps no global state.
 *
 * Later versions may add functions, enum values, and fields at the end of ktour_progress. */
#ifndef KTOUR_H
#define KTOUR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define KTOUR_API __attribute__((visibility("default")))
#else
#define KTOUR_API
#endif

/* Of the library that is running, such as "1.1.0". */
KTOUR_API const char *ktour_version(void);

/* The values are also the exit statuses of the programs. */
typedef enum ktour_status {
    KTOUR_OK = 0,
    KTOUR_NO = 1,         /* no such tour exists, or the given one is invalid */
    KTOUR_BAD_INPUT = 2,  /* bad input, or past a stated limit */
    KTOUR_UNDECIDED = 3,  /* a search ran out of time */
    KTOUR_FAILURE = 4,    /* I/O, memory, or two counts that disagree */
    KTOUR_INCOMPLETE = 75 /* stopped before the end */
} ktour_status;

/* The cause of any status but KTOUR_OK, as one line of text for people; the wording may change.
 * Every `error` argument may be NULL. */
typedef struct ktour_error {
    char message[512];
} ktour_error;

/* row * cols + col, both from 0 at the top-left. Holes keep their numbers. */
typedef uint32_t ktour_square;

#define KTOUR_ANY_SQUARE UINT32_MAX

typedef enum ktour_kind {
    KTOUR_OPEN = 0,         /* any path through all squares, wherever it ends */
    KTOUR_CLOSED = 1,       /* at least three squares, and the last is a move from the first */
    KTOUR_STRICTLY_OPEN = 2 /* not closed */
} ktour_kind;

typedef enum ktour_wrap {
    KTOUR_WRAP_NONE = 0,
    KTOUR_WRAP_COLS = 1, /* the left and right edges are joined */
    KTOUR_WRAP_ROWS = 2, /* the top and the bottom */
    KTOUR_WRAP_BOTH = 3  /* a torus */
} ktour_wrap;

/* Each maps a tour's set of moves onto itself. The closing move is one of them if the kind is
 * KTOUR_CLOSED. */
typedef enum ktour_symmetry {
    KTOUR_ANY_SYMMETRY = 0, /* or none */
    KTOUR_HALF_TURN = 1,
    KTOUR_QUARTER_TURN = 2,
    KTOUR_FLIP_ROWS = 3, /* top and bottom change places */
    KTOUR_FLIP_COLS = 4,
    KTOUR_DIAGONAL = 5, /* through the top-left */
    KTOUR_ANTIDIAGONAL = 6
} ktour_symmetry;

/* When two tours count as one. A start, end, prefix or clue makes tours sequences, and
 * KTOUR_UNDIRECTED and KTOUR_CLASSES are then refused. */
typedef enum ktour_convention {
    KTOUR_USUAL = 0,      /* undirected for closed tours with no fixed square, else directed */
    KTOUR_DIRECTED = 1,   /* a closed tour has no start, unless a square is fixed */
    KTOUR_UNDIRECTED = 2, /* a tour and its reverse are one */
    KTOUR_NUMBERED = 3,   /* every sequence of squares counts, a closed tour from each start */
    KTOUR_CLASSES = 4     /* undirected, and images under the board's symmetries are one */
} ktour_convention;

/* ---- Stating the problem. A call that fails leaves the query as it was. ---- */

typedef struct ktour_query ktour_query;

/* Open knight's tours of a full board. *query is NULL after a failure. */
KTOUR_API ktour_status ktour_query_new(uint32_t rows, uint32_t cols, ktour_query **query,
                                       ktour_error *error);

/* Open tours of an undirected graph, whose vertices, from 0, are the squares. `ends` has two for
 * each edge, and is copied; loops and repeated edges are dropped. The limits are 1,000,000
 * vertices, 10,000,000 edges and 30,000 neighbours of a vertex. Such a query has no piece and no
 * edges to join, and refuses KTOUR_CLASSES. *query is NULL after a failure. */
KTOUR_API ktour_status ktour_query_new_graph(uint32_t vertices, const ktour_square *ends,
                                             uint32_t edges, ktour_query **query,
                                             ktour_error *error);

/* The same, with a name for each vertex, for texts and messages. Names are copied. Each has up to
 * 100 bytes of printable UTF-8, and is longer than the one before it, or as long and greater. */
KTOUR_API ktour_status ktour_query_new_named_graph(uint32_t vertices, const char *const *names,
                                                   const ktour_square *ends, uint32_t edges,
                                                   ktour_query **query, ktour_error *error);

typedef enum ktour_source {
    KTOUR_SIZE = 0,      /* 5x6, or 8 */
    KTOUR_DRAWING = 1,   /* as for --board */
    KTOUR_CLUE_GRID = 2, /* as for --clues */
    KTOUR_TOUR = 3       /* in any notation: the query has its board, and nothing else of it */
} ktour_source;

/* Open tours of the board in a text of so many bytes. `holes` is as for --holes, or NULL. *query is
 * NULL after a failure. */
KTOUR_API ktour_status ktour_query_read(ktour_source source, const char *text, size_t size,
                                        const char *holes, ktour_query **query, ktour_error *error);

/* Also frees the query's tour and count. NULL is harmless. */
KTOUR_API void ktour_query_free(ktour_query *query);

/* A piece that leaps `a` squares along one axis and `b` along the other. */
KTOUR_API ktour_status ktour_set_leaper(ktour_query *query, uint32_t a, uint32_t b,
                                        ktour_error *error);

/* Gives the piece one more kind of move, of up to 16: a king is set to 0, 1 and then given 1, 1. */
KTOUR_API ktour_status ktour_add_leaper(ktour_query *query, uint32_t a, uint32_t b,
                                        ktour_error *error);

/* The piece as for --leaper: "king", "1,3", "knight+camel". */
KTOUR_API ktour_status ktour_set_piece(ktour_query *query, const char *name, ktour_error *error);

/* Moves may cross edges that are joined. KTOUR_CLASSES is then refused. */
KTOUR_API ktour_status ktour_set_wrap(ktour_query *query, ktour_wrap wrap, ktour_error *error);

/* Makes a hole. The start, the end, the squares of the prefix and those with clues cannot be holes.
 */
KTOUR_API ktour_status ktour_remove_square(ktour_query *query, ktour_square square,
                                           ktour_error *error);

/* A move that every tour makes, or none does, in either direction. It must be a move of the piece
 * between two squares that are no holes, and stay one. The closing move is one of a tour's moves
 * if the kind is KTOUR_CLOSED. */
KTOUR_API ktour_status ktour_require_move(ktour_query *query, ktour_square one, ktour_square other,
                                          ktour_error *error);
KTOUR_API ktour_status ktour_forbid_move(ktour_query *query, ktour_square one, ktour_square other,
                                         ktour_error *error);

KTOUR_API ktour_status ktour_set_kind(ktour_query *query, ktour_kind kind, ktour_error *error);

/* The first and the last square, or KTOUR_ANY_SQUARE. A start is a prefix of one square, so each
 * replaces the other. */
KTOUR_API ktour_status ktour_set_start(ktour_query *query, ktour_square start, ktour_error *error);
KTOUR_API ktour_status ktour_set_end(ktour_query *query, ktour_square end, ktour_error *error);

/* The opening squares, which are copied and must be a path. A length of 0 fixes none. */
KTOUR_API ktour_status ktour_set_prefix(ktour_query *query, const ktour_square *prefix,
                                        uint32_t length, ktour_error *error);

/* Only the tours with this symmetry. Each question refuses one that does not map the board and its
 * holes onto themselves, and any on a graph or with joined edges. */
KTOUR_API ktour_status ktour_set_symmetry(ktour_query *query, ktour_symmetry symmetry,
                                          ktour_error *error);

/* A puzzle: `steps` has for each square, holes included, its step from 1, or 0 if that is not
 * given. It is copied; NULL takes the clues away. A step that is repeated or past the last is
 * refused; clues that contradict each other have no tour. Questions take puzzles of up to 1,024
 * squares. */
KTOUR_API ktour_status ktour_set_clues(ktour_query *query, const uint32_t *steps,
                                       ktour_error *error);

/* The threads of a count or a draw. 0, the default, is OMP_NUM_THREADS, else the cores that the
 * process may use. A library built without OpenMP takes one. */
KTOUR_API ktour_status ktour_set_threads(ktour_query *query, uint32_t threads, ktour_error *error);

/* The most that a count or a draw may allocate: 1 MiB or more. 0, the default, is 3/4 of what is
 * free. */
KTOUR_API ktour_status ktour_set_memory(ktour_query *query, uint64_t bytes, ktour_error *error);

/* The squares in a tour: the board without its holes. 0 for NULL. */
KTOUR_API uint32_t ktour_tour_length(const ktour_query *query);

/* Of the board; a graph has one row. 0 for NULL. */
KTOUR_API uint32_t ktour_rows(const ktour_query *query);
KTOUR_API uint32_t ktour_cols(const ktour_query *query);

/* ---- Questions. Callbacks run on the caller's thread, and must return: no longjmp, no exception.
 * They may cancel their query, and call the functions that take it as const, but must not free it;
 * its other functions refuse them. ---- */

/* One tour, the same each time within a version. *tour belongs to the query, and lasts until its
 * next ktour_find; it is NULL unless the status is KTOUR_OK.
 * KTOUR_NO: it is proved that there is none.
 * KTOUR_UNDECIDED: a case that needs search ran out of `seconds`, which may be INFINITY. */
KTOUR_API ktour_status ktour_find(ktour_query *query, double seconds, const ktour_square **tour,
                                  ktour_error *error);

/* Likewise, but it can be cancelled, which is KTOUR_INCOMPLETE. Unless `seed` is NULL, each seed
 * gives another tour. */
KTOUR_API ktour_status ktour_find_seeded(ktour_query *query, const uint64_t *seed, double seconds,
                                         const ktour_square **tour, ktour_error *error);

/* A random tour, as from ktour_find_seeded, and in `steps` the clues that only it has, as
 * ktour_set_clues takes them. None is spare, except to make up `keep` of them. Takes up to 1,024
 * squares. */
KTOUR_API ktour_status ktour_puzzle(ktour_query *query, uint64_t seed, uint32_t keep,
                                    double seconds, const ktour_square **tour, uint32_t *steps,
                                    ktour_error *error);

typedef struct ktour_estimation {
    double tours, low, high; /* with two standard errors either way; NAN if unknown */
    double core_seconds;     /* to count them, within a factor of about 3 */
    double bytes;            /* that the count can put to use */
} ktour_estimation;

/* From about `seconds` of random probes, or from a count if that is as quick. */
KTOUR_API ktour_status ktour_estimate(ktour_query *query, ktour_convention convention,
                                      double seconds, ktour_estimation *forecast,
                                      ktour_error *error);

typedef struct ktour_progress {
    double done;         /* an estimate, from 0 to 1 */
    double seconds_left; /* negative while unknown */
} ktour_progress;

/* Called many times a second once a count is planned; perhaps never, if the count is brief. */
typedef void (*ktour_progress_callback)(const ktour_progress *progress, void *context);

/* The exact number of tours, in decimal; 0 is a success. *digits belongs to the query, and lasts
 * until its next ktour_count; it is NULL unless the status is KTOUR_OK. `on_progress` may be NULL.
 * KTOUR_BAD_INPUT: among other causes, the count is estimated at over 1,000 core-years.
 * KTOUR_INCOMPLETE: it was cancelled. */
KTOUR_API ktour_status ktour_count(ktour_query *query, ktour_convention convention,
                                   ktour_progress_callback on_progress, void *context,
                                   const char **digits, ktour_error *error);

/* Of the classes, those whose tours have exactly one group of symmetries: "none", "half-turn" and
 * so on, as the manual names them. Both strings last only for the call. */
typedef void (*ktour_classes_callback)(const char *symmetries, const char *digits, void *context);

/* As ktour_count with KTOUR_CLASSES; then shows `on_classes` each group that the board allows. Both
 * callbacks get the `context`. */
KTOUR_API ktour_status ktour_count_by_symmetry(ktour_query *query,
                                               ktour_progress_callback on_progress,
                                               ktour_classes_callback on_classes, void *context,
                                               ktour_error *error);

/* Returns whether to go on. The tour lasts only for the call. */
typedef bool (*ktour_tour_callback)(const ktour_square *tour, uint32_t length, void *context);

/* Shows `on_tour` as many tours as ktour_count gives, in an order that is fixed within a version.
 * Takes one thread, and boards of up to 256 squares; with a symmetry, 4,096.
 * KTOUR_OK: there are no more tours, if there were any, or the callback wanted no more.
 * KTOUR_INCOMPLETE: it was cancelled. */
KTOUR_API ktour_status ktour_list(ktour_query *query, ktour_convention convention,
                                  ktour_tour_callback on_tour, void *context, ktour_error *error);

/* As ktour_list, for callers to whom a call is dear: each has one tour or more, end to end, and
 * `length` is that of them all. */
KTOUR_API ktour_status ktour_list_batches(ktour_query *query, ktour_convention convention,
                                          ktour_tour_callback on_tours, void *context,
                                          ktour_error *error);

/* Shows `on_tour` so many tours, each drawn uniformly and independently from those of ktour_list,
 * on boards of up to 4,096 squares. Within a version, the same seed gives the same draws.
 * KTOUR_NO: there is no tour.
 * KTOUR_BAD_INPUT: among other causes, the board is too wide for the memory.
 * KTOUR_INCOMPLETE: it was cancelled. */
KTOUR_API ktour_status ktour_draw(ktour_query *query, ktour_convention convention, uint64_t count,
                                  uint64_t seed, ktour_tour_callback on_tour, void *context,
                                  ktour_error *error);

/* Ends the query's running question, other than ktour_find, within moments; if none runs, the next
 * one. Work that is all but done may still succeed. May be called from any thread, a callback or a
 * signal handler. NULL is harmless. */
KTOUR_API void ktour_cancel(ktour_query *query);

/* KTOUR_OK if `path` is one of the query's tours; a closed one does not repeat its first square.
 * KTOUR_NO: *fault, unless `fault` is NULL, is the index of the first wrong square, or `length` if
 * the path is legal but unfinished. */
KTOUR_API ktour_status ktour_check(const ktour_query *query, const ktour_square *path,
                                   uint32_t length, uint32_t *fault, ktour_error *error);

/* ---- Notations. Give what these make to ktour_free; it is NULL unless the status is KTOUR_OK.
 * ---- */

KTOUR_API void ktour_free(void *made);

typedef enum ktour_listing {
    KTOUR_SET = 0,  /* "a1 c3", as for --remove */
    KTOUR_PATH = 1, /* "a1-b3" too, as for --prefix */
    KTOUR_CHAIN = 2 /* as for --require */
} ktour_listing;

KTOUR_API ktour_status ktour_read_squares(const ktour_query *query, ktour_listing listing,
                                          const char *text, ktour_square **squares, uint32_t *count,
                                          ktour_error *error);

/* One of the query's tours, in any notation that `ktour check` reads. KTOUR_NO, with its first
 * fault, if it is not one. */
KTOUR_API ktour_status ktour_read_path(const ktour_query *query, const char *text, size_t size,
                                       ktour_square **tour, ktour_error *error);

/* One of the first five, plus any of the others. */
enum {
    KTOUR_GRID = 0,
    KTOUR_MOVES = 1,
    KTOUR_COORDS = 2,
    KTOUR_JSON = 3,
    KTOUR_SVG = 4,
    KTOUR_PLAIN = 16,
    KTOUR_LINES = 32,
    KTOUR_ANIMATED = 64
};

/* Any squares of the board, as `ktour show` writes them. Unless it is NULL, `steps` has a puzzle's
 * clues: without a path that is its worksheet, and with its tour the key. */
KTOUR_API ktour_status ktour_write(const ktour_query *query, const ktour_square *path,
                                   uint32_t length, const uint32_t *steps, uint32_t format,
                                   char **text, ktour_error *error);

/* As ktour_check; and a tour's traits, as `ktour check --format json` has them. */
KTOUR_API ktour_status ktour_describe(const ktour_query *query, const ktour_square *path,
                                      uint32_t length, char **json, ktour_error *error);

#ifdef __cplusplus
}
#endif

#endif
