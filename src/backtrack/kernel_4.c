/* The kernel for up to 256 squares. */
#define WORDS 4
#include "backtrack/kernel_body.h"
