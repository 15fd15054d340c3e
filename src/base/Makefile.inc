libcore_la_SOURCES += \
	src/base/checkpoint.c src/base/checkpoint.h \
	src/base/clock.h \
	src/base/control.h \
	src/base/cpu.h \
	src/base/duration.c src/base/duration.h \
	src/base/error.c src/base/error.h \
	src/base/json.h \
	src/base/machine.c src/base/machine.h \
	src/base/memory.c src/base/memory.h \
	src/base/random.h
unit_tests += tests/unit/checkpoint tests/unit/machine
