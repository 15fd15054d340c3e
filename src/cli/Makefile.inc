libcli_a_SOURCES += \
	src/cli/command.c src/cli/command.h \
	src/cli/guard.c \
	src/cli/help.c \
	src/cli/input.c \
	src/cli/message.c src/cli/streams.h \
	src/cli/options.c src/cli/options.h \
	src/cli/output.c src/cli/output.h \
	src/cli/problem_options.c src/cli/problem_options.h \
	src/cli/quantity.c \
	src/cli/stop.c src/cli/stop.h \
	src/cli/tour_options.c src/cli/tour_options.h
