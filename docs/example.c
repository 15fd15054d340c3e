/* Finds, checks, counts and lists the closed tours of 6x6.
 *
 *     cc example.c $(pkg-config --cflags --libs ktour) -o example
 */
#include <stdio.h>

#include <ktour.h>

enum {
    SIDE = 6
};

static void print_tour(const ktour_square *tour, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++)
        printf("%c%u%c", 'a' + tour[i] % SIDE, SIDE - tour[i] / SIDE, i + 1 < length ? ' ' : '\n');
}

static void give_up_if_slow(const ktour_progress *progress, void *query)
{
    if (progress->done > 0.01 && progress->seconds_left > 3600)
        ktour_cancel((ktour_query *)query);
}

static bool print_a_few(const ktour_square *tour, uint32_t length, void *context)
{
    int *wanted = (int *)context;
    print_tour(tour, length);
    return --*wanted > 0;
}

static ktour_status explore(ktour_query *query, ktour_error *error)
{
    const ktour_square *tour;
    const char *digits;
    int wanted = 3;

    ktour_status status = ktour_set_kind(query, KTOUR_CLOSED, error);
    if (status == KTOUR_OK)
        status = ktour_find(query, 10, &tour, error);
    if (status == KTOUR_OK)
        status = ktour_check(query, tour, ktour_tour_length(query), NULL, error);
    if (status == KTOUR_OK)
        status = ktour_count(query, KTOUR_UNDIRECTED, give_up_if_slow, query, &digits, error);
    if (status != KTOUR_OK)
        return status;

    printf("libktour %s counts %s closed tours, such as\n", ktour_version(), digits);
    print_tour(tour, ktour_tour_length(query));
    printf("and lists these first:\n");
    return ktour_list(query, KTOUR_UNDIRECTED, print_a_few, &wanted, error);
}

int main(void)
{
    ktour_query *query;
    ktour_error error;
    ktour_status status = ktour_query_new(SIDE, SIDE, &query, &error);
    if (status == KTOUR_OK)
        status = explore(query, &error);
    if (status != KTOUR_OK)
        fprintf(stderr, "%s\n", error.message);
    ktour_query_free(query);
    return (int)status;
}
