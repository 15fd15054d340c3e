/* The kernel for up to 64 squares. */
#define WORDS 1
#include "backtrack/kernel_body.h"

Uint128 KERNEL_NAME(1)(const KernelTask *task)
{
    return count_tours(task);
}
