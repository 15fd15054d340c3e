/* The kernel for up to 256 squares. */
#define WORDS 4
#include "backtrack/kernel_body.h"

Uint128 KERNEL_NAME(4)(const KernelTask *task)
{
    return count_tours(task);
}
