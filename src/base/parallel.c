#include "base/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "base/clock.h"

static _Thread_local bool is_measuring;
static _Thread_local double seconds_beside_span;

uint32_t ktour_own_thread(void)
{
#ifdef _OPENMP
    return (uint32_t)omp_get_thread_num();
#else
    return 0;
#endif
}

uint32_t ktour_own_socket(void)
{
    unsigned node = 0;
#ifdef HAVE_GETCPU
    (void)getcpu(NULL, &node); /* a failure only costs speed */
#endif
    return node;
}

void ktour_measure_span(void)
{
    is_measuring = true;
}

double ktour_span_clock(void)
{
    return is_measuring ? thread_seconds() - seconds_beside_span : 0;
}

void ktour_share_tasks(uint32_t threads, size_t count, SharedTask task, void *context)
{
    const double began = ktour_span_clock();
    const bool measures = is_measuring;
    _Atomic double longest = 0;
    (void)threads; /* without OpenMP */
#pragma omp parallel for num_threads(count > 1 ? threads : 1) schedule(monotonic : dynamic)
    for (size_t index = 0; index < count; index++) {
        is_measuring = measures;
        const double task_began = ktour_span_clock();
        task(context, index, ktour_own_thread());
        const double seconds = ktour_span_clock() - task_began;
        double known = longest;
        while (seconds > known && !atomic_compare_exchange_weak(&longest, &known, seconds))
            continue;
    }
    seconds_beside_span += ktour_span_clock() - began - longest;
}
