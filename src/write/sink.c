#include "write/sink.h"

#include <stdarg.h>

void ktour_sink_open(Sink *sink, FILE *stream)
{
    sink->stream = stream;
    sink->at = sink->bytes;
    sink->failed = false;
}

void ktour_sink_flush(Sink *sink)
{
    const size_t length = (size_t)(sink->at - sink->bytes);
    sink->failed = sink->failed || fwrite(sink->bytes, 1, length, sink->stream) != length;
    sink->at = sink->bytes;
}

void ktour_sink_print(Sink *sink, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(sink->at, SINK_ROOM, format, values);
    va_end(values);
    if (length > 0)
        sink_advance(sink, sink->at + (length < SINK_ROOM ? length : SINK_ROOM - 1));
}
