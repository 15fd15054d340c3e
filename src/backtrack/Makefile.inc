kernel_sources = src/backtrack/kernel_1.c src/backtrack/kernel_2.c src/backtrack/kernel_4.c

libcore_la_SOURCES += $(kernel_sources) \
	src/backtrack/backtrack.h \
	src/backtrack/bitboards.c src/backtrack/bitboards.h \
	src/backtrack/bits.h \
	src/backtrack/engine.c \
	src/backtrack/kernel.h \
	src/backtrack/kernel_body.h \
	src/backtrack/lister.c src/backtrack/lister.h \
	src/backtrack/node.h \
	src/backtrack/prefixes.c src/backtrack/prefixes.h \
	src/backtrack/probe.c \
	src/backtrack/roots.c src/backtrack/roots.h \
	src/backtrack/saved_plan.c \
	src/backtrack/searcher.c

# The same kernels once more, for CPUs that have these instructions.
if HAVE_AVX2_VARIANT
noinst_LTLIBRARIES += libavx2.la
libavx2_la_SOURCES = $(kernel_sources)
libavx2_la_CFLAGS = $(AM_CFLAGS) $(AVX2_CFLAGS) -DAVX2_VARIANT
libcore_la_LIBADD = libavx2.la
endif
