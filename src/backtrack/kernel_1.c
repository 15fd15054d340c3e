/* The kernel for up to 64 squares. */
#define WORDS 1
#include "backtrack/kernel_body.h"
