/* find --explain: a walk, told step by step. */
#include "cli/find/find.h"

#include <inttypes.h>
#include <math.h>

#include "write/grid.h"

#define NAME(square) ktour_square_name(chooser->board, square).text

static char *write_neighbour_count(Sink *sink, const void *board, Square square, uint32_t width)
{
    return is_hole(board, square)
               ? spell_sign(sink->at, HOLE_SIGN, width)
               : spell_cell(sink->at, ktour_neighbour_count(board, square), width);
}

static void write_accessibility(FILE *out, const Chooser *chooser)
{
    fputs("Accessibility, the number of unvisited neighbours, before the first step:\n\n", out);
    Sink sink;
    ktour_sink_open(&sink, out);
    print_grid(&sink, chooser->board, write_neighbour_count, chooser->board,
               digit_count(chooser->moves->most_moves), &(TourStyle){.labels = true});
    ktour_sink_flush(&sink);
    fputc('\n', out);
}

static void write_rule(FILE *out, OrderingRule rule)
{
    static const char *const tie_breaks[] = {
        [RULE_WARNSDORFF] = "",
        [RULE_LOOKAHEAD] = "Lookahead breaks a tie by the same test, further on.\n",
        [RULE_POHL] =
            "Pohl's rule breaks a tie by the least sum of the neighbours' accessibilities.\n",
        [RULE_ROTH] = "Roth's rule breaks a tie by the greatest distance from the centre.\n",
    };
    if (rule == RULE_ORDER || rule == RULE_RANDOM)
        fputs("Plain backtracking: move to any unvisited square, whatever its accessibility.\n",
              out);
    else
        fprintf(out,
                "Warnsdorff's rule: move to the square with the fewest unvisited neighbours.\n%s",
                tie_breaks[rule]);
}

static void write_step(const Narrator *narrator, const Board *board, uint32_t index, Square square)
{
    fprintf(narrator->out, "step %" PRIu32 ": %s", index + narrator->first,
            ktour_square_name(board, square).text);
}

static void begin(void *context, const Chooser *chooser, const Square *path, uint32_t length)
{
    Narrator *narrator = context;
    if (narrator->symmetries.order == 0) {
        narrator->symmetries = ktour_symmetries(chooser->board);
        write_rule(narrator->out, chooser->rule);
        write_accessibility(narrator->out, chooser);
    }
    for (uint32_t i = 0; i < length; i++) {
        write_step(narrator, chooser->board, i, path[i]);
        fputs(i ? ", from the prefix\n" : ", the start\n", narrator->out);
    }
}

static void write_names(FILE *out, const Chooser *chooser, const Candidates *named)
{
    fputs("  ", out);
    for (uint32_t i = 0; i < named->count; i++)
        fprintf(out, "%s%s",
                i == 0                 ? ""
                : i + 1 < named->count ? ", "
                                       : " and ",
                NAME(named->squares[i]));
}

static void write_candidates(FILE *out, const Chooser *chooser, Square from)
{
    const Candidates *all = chooser->at_level;
    fprintf(out, "  candidates from %s:", NAME(from));
    for (uint32_t i = 0; i < all->count; i++)
        fprintf(out, " %s=%" PRIu32, NAME(all->squares[i]),
                accessibility(chooser, all->squares[i]));
    fputc('\n', out);
}

static void write_comparison(FILE *out, const Chooser *chooser, uint32_t level)
{
    const Candidates *among = &chooser->at_level[level];
    if (chooser->rule == RULE_LOOKAHEAD)
        fprintf(out,
                "  lookahead %" PRIu32 ", the lowest accessibility %" PRIu32 " move%s on:", level,
                level, plural(level));
    else
        fputs(chooser->rule == RULE_POHL ? "  sum of the neighbours' accessibilities:"
                                         : "  distance from the centre:",
              out);
    for (uint32_t i = 0; i < among->count; i++) {
        const int64_t score = among->scores[i];
        fprintf(out, " %s=", NAME(among->squares[i]));
        if (score == NO_SCORE)
            fputs("none", out);
        else if (chooser->rule == RULE_ROTH)
            fprintf(out, "%.2f", sqrt((double)-score) / 2);
        else
            fprintf(out, "%" PRId64, score);
    }
    fputc('\n', out);
}

/* The tied squares that a symmetry of the board and the path maps the chosen one to, and itself. */
static uint32_t list_mirror_images(const Narrator *narrator, const Chooser *chooser,
                                   const Square *path, uint32_t length, Square chosen,
                                   Square images[MAX_SYMMETRIES])
{
    const Board *board = chooser->board;
    const Candidates *tied = &chooser->at_level[chooser->levels_used];
    SymmetryGroup group = narrator->symmetries;
    for (uint32_t i = 0; i < length && group.order > 1; i++)
        group = ktour_stabiliser(board, &group, path[i]);
    const Square leader = ktour_orbit_leader(board, &group, chosen);
    uint32_t count = 0;
    for (uint32_t i = 0; i < tied->count; i++)
        if (ktour_orbit_leader(board, &group, tied->squares[i]) == leader)
            images[count++] = tied->squares[i];
    return count;
}

static void write_unbroken_tie(FILE *out, const Chooser *chooser, const Candidates *images)
{
    const Candidates *tied = &chooser->at_level[chooser->levels_used];
    write_names(out, chooser, images->count > 1 ? images : tied);
    if (images->count > 1)
        fputs(" are mirror images (a symmetry of the board), so no depth of lookahead can break "
              "their tie\n",
              out);
    else if (tied[-1].lowest == NO_SCORE)
        fputs(" lead no farther, so no depth of lookahead can break their tie\n", out);
    else
        fputs(" are still tied\n", out);
}

static const char *decider(const Chooser *chooser)
{
    if (chooser->at_level[0].count == 1)
        return "the only candidate";
    if (chooser->at_level[chooser->levels_used].count > 1)
        return chooser->by_lot ? "drawn by lot" : "first in the move order";
    if (chooser->levels_used == 1)
        return "the least accessible";
    if (chooser->rule == RULE_LOOKAHEAD)
        return "by lookahead";
    return chooser->rule == RULE_POHL ? "by the least sum" : "the farthest from the centre";
}

static void advance(void *context, const Chooser *chooser, const Square *path, uint32_t length,
                    Square chosen)
{
    const Narrator *narrator = context;
    const uint32_t levels = chooser->levels_used;
    FILE *out = narrator->out;
    if (ferror(out))
        return;
    write_candidates(out, chooser, path[length - 1]);
    if (levels > 0 && chooser->at_level[1].count > 1) {
        write_names(out, chooser, &chooser->at_level[1]);
        fprintf(out, " tie at %" PRId64 "\n", chooser->at_level[0].lowest);
    }
    for (uint32_t level = 1; level < levels; level++)
        write_comparison(out, chooser, level);
    if (levels > 0 && chooser->at_level[levels].count > 1) {
        Square squares[MAX_SYMMETRIES];
        const Candidates images = {
            list_mirror_images(narrator, chooser, path, length, chosen, squares),
            .squares = squares};
        if (levels > 1 || images.count > 1)
            write_unbroken_tie(out, chooser, &images);
    }
    write_step(narrator, chooser->board, length, chosen);
    fprintf(out, ", %s\n", decider(chooser));
}

static void retreat(void *context, const Chooser *chooser, const Square *path, uint32_t length)
{
    const Narrator *narrator = context;
    fprintf(narrator->out, "  no tour goes on from %s: back up to %s\n", NAME(path[length - 1]),
            NAME(path[length - 2]));
}

StepObserver narrating_observer(Narrator *narrator)
{
    narrator->symmetries.order = 0;
    return (StepObserver){begin, advance, retreat, narrator};
}
