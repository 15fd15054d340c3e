libcli_a_SOURCES += \
	src/cli/find/explain.c \
	src/cli/find/find.c src/cli/find/find.h \
	src/cli/find/puzzle.c \
	src/cli/find/starts.c
