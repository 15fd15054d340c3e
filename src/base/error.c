#include "base/error.h"

void ktour_explain(Error *error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (error)
        ktour_format(error->message, 0, format, values);
    va_end(values);
}
