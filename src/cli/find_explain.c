#include "cli/find_explain.h"

#include <inttypes.h>
#include <math.h>

#include "board/square_name.h"
#include "cli/find_grid.h"

static SquareName target(const Walker *walker, const Choice *choice, Move move)
{
    return ktour_square_name(walker->board, choice->from + walker->compass.offset[move]);
}

static uint32_t count_neighbours(const void *board, Square square)
{
    Square neighbours[MAX_MOVES];
    return ktour_neighbours(board, square, neighbours);
}

static void write_accessibility(FILE *out, const Board *board)
{
    fputs("Accessibility, the number of unvisited neighbours, before the first step:\n\n", out);
    write_number_grid(out, board, count_neighbours, board, MAX_MOVES, true);
    fputc('\n', out);
}

static void write_rule(FILE *out, Rule rule)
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

static void begin(void *context, const Walker *walker, const Square *path, uint32_t length)
{
    Narrator *narrator = context;
    if (narrator->symmetries.order == 0) {
        narrator->symmetries = ktour_symmetries(walker->board);
        write_rule(narrator->out, walker->rule);
        write_accessibility(narrator->out, walker->board);
    }
    for (uint32_t i = 0; i < length; i++) {
        write_step(narrator, walker->board, i, path[i]);
        fputs(i ? ", from the prefix\n" : ", the start\n", narrator->out);
    }
}

/* The moves of a set in the move order. Returns how many. */
static uint32_t in_order(const Walker *walker, MoveSet set, Move moves[MAX_MOVES])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < walker->board->step_count; i++)
        if (set & only(walker->search->options->move_order[i]))
            moves[count++] = walker->search->options->move_order[i];
    return count;
}

static void write_names(FILE *out, const Walker *walker, const Choice *choice, MoveSet set)
{
    Move moves[MAX_MOVES];
    const uint32_t count = in_order(walker, set, moves);
    for (uint32_t i = 0; i < count; i++)
        fprintf(out, "%s%s",
                i == 0          ? ""
                : i + 1 < count ? ", "
                                : " and ",
                target(walker, choice, moves[i]).text);
}

static void write_candidates(FILE *out, const Walker *walker, const Choice *choice)
{
    Move moves[MAX_MOVES];
    const uint32_t count = in_order(walker, choice->candidates, moves);
    fprintf(out, "  candidates from %s:", ktour_square_name(walker->board, choice->from).text);
    for (uint32_t i = 0; i < count; i++)
        fprintf(out, " %s=%" PRIu32, target(walker, choice, moves[i]).text,
                count_moves(walker->exits[choice->from + walker->compass.offset[moves[i]]]));
    fputc('\n', out);
}

static void write_comparison(FILE *out, const Walker *walker, const Choice *choice, uint32_t level)
{
    const Comparison *comparison = &choice->comparisons[level];
    if (walker->rule == RULE_LOOKAHEAD)
        fprintf(out,
                "  lookahead %" PRIu32 ", the lowest accessibility %" PRIu32 " move%s on:", level,
                level, level > 1 ? "s" : "");
    else
        fputs(walker->rule == RULE_POHL ? "  sum of the neighbours' accessibilities:"
                                        : "  distance from the centre:",
              out);
    Move moves[MAX_MOVES];
    const uint32_t count = in_order(walker, comparison->among, moves);
    for (uint32_t i = 0; i < count; i++) {
        const int64_t score = comparison->scores[moves[i]];
        fprintf(out, " %s=", target(walker, choice, moves[i]).text);
        if (score == NO_SCORE)
            fputs("none", out);
        else if (walker->rule == RULE_ROTH)
            fprintf(out, "%.2f", sqrt((double)-score) / 2);
        else
            fprintf(out, "%" PRId64, score);
    }
    fputc('\n', out);
}

/* The tied moves that a symmetry of the board and the path maps the chosen one to, and itself. */
static MoveSet mirror_images(const Narrator *narrator, const Walker *walker, const Square *path,
                             uint32_t length, const Choice *choice)
{
    SymmetryGroup group = narrator->symmetries;
    for (uint32_t i = 0; i < length && group.order > 1; i++)
        group = ktour_stabiliser(walker->board, &group, path[i]);
    const Square chosen = choice->from + walker->compass.offset[choice->move];
    MoveSet images = 0;
    for (uint32_t i = 0; i < group.order; i++)
        images |= moves_between(&walker->compass, choice->tied, choice->from,
                                ktour_image(walker->board, &group, group.members[i], chosen));
    return images;
}

static void write_unbroken_tie(FILE *out, const Walker *walker, const Choice *choice,
                               MoveSet images)
{
    fputs("  ", out);
    write_names(out, walker, choice, several(images) ? images : choice->tied);
    if (several(images))
        fputs(" are mirror images (a symmetry of the board), so no depth of lookahead can break "
              "their tie\n",
              out);
    else if (choice->comparisons[choice->levels - 1].lowest == NO_SCORE)
        fputs(" lead no farther, so no depth of lookahead can break their tie\n", out);
    else
        fputs(" are still tied\n", out);
}

static const char *decider(const Walker *walker, const Choice *choice)
{
    if (!several(choice->candidates))
        return "the only candidate";
    if (several(choice->tied))
        return walker->by_lot ? "drawn by lot" : "first in the move order";
    if (choice->levels == 1)
        return "the least accessible";
    if (walker->rule == RULE_LOOKAHEAD)
        return "by lookahead";
    return walker->rule == RULE_POHL ? "by the least sum" : "the farthest from the centre";
}

static void advance(void *context, const Walker *walker, const Square *path, uint32_t length,
                    const Choice *choice)
{
    const Narrator *narrator = context;
    FILE *out = narrator->out;
    if (ferror(out))
        return;
    write_candidates(out, walker, choice);
    const MoveSet tied = choice->levels > 1 ? choice->comparisons[1].among : choice->tied;
    if (choice->levels > 0 && several(tied)) {
        fputs("  ", out);
        write_names(out, walker, choice, tied);
        fprintf(out, " tie at %" PRId64 "\n", choice->comparisons[0].lowest);
    }
    for (uint32_t level = 1; level < choice->levels; level++)
        write_comparison(out, walker, choice, level);
    if (choice->levels > 0 && several(choice->tied)) {
        const MoveSet images = mirror_images(narrator, walker, path, length, choice);
        if (choice->levels > 1 || several(images))
            write_unbroken_tie(out, walker, choice, images);
    }
    write_step(narrator, walker->board, length,
               choice->from + walker->compass.offset[choice->move]);
    fprintf(out, ", %s\n", decider(walker, choice));
}

static void retreat(void *context, const Walker *walker, const Square *path, uint32_t length)
{
    const Narrator *narrator = context;
    fprintf(narrator->out, "  no tour goes on from %s: back up to %s\n",
            ktour_square_name(walker->board, path[length - 1]).text,
            ktour_square_name(walker->board, path[length - 2]).text);
}

StepObserver narrating_observer(Narrator *narrator)
{
    narrator->symmetries.order = 0;
    return (StepObserver){begin, advance, retreat, narrator};
}
