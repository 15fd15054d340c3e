/* The kernel for up to 128 squares. */
#define WORDS 2
#include "backtrack/kernel_body.h"

Uint128 KERNEL_NAME(2)(const KernelTask *task)
{
    return count_tours(task);
}
