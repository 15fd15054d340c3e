libcli_a_SOURCES += \
	src/cli/check/check.c \
	src/cli/check/input_tours.c src/cli/check/input_tours.h \
	src/cli/check/show.c
