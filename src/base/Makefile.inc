libcore_la_SOURCES += \
	src/base/array.h \
	src/base/checkpoint.c src/base/checkpoint.h \
	src/base/clock.h \
	src/base/control.h \
	src/base/cpu.h \
	src/base/draft.c src/base/draft.h \
	src/base/error.c src/base/error.h \
	src/base/json.h \
	src/base/machine.c src/base/machine.h \
	src/base/memory.c src/base/memory.h \
	src/base/parallel.c src/base/parallel.h \
	src/base/random.h \
	src/base/text.c src/base/text.h
