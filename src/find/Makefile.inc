libcore_la_SOURCES += \
	src/find/block.c src/find/block.h \
	src/find/by_sweep.c \
	src/find/compass.h \
	src/find/construct.c \
	src/find/cover.c src/find/cover.h \
	src/find/find.c src/find/find.h \
	src/find/layout.c \
	src/find/methods.h \
	src/find/orbits.c \
	src/find/puzzle.c \
	src/find/repair.c \
	src/find/rule.c src/find/rule.h \
	src/find/solve.c \
	src/find/starts.c \
	src/find/walk.c
