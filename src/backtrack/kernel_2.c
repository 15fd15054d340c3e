/* The kernel for up to 128 squares. */
#define WORDS 2
#include "backtrack/kernel_body.h"
