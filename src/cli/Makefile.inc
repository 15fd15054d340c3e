libcli_a_SOURCES += \
	src/cli/advice.c src/cli/advice.h \
	src/cli/command.c src/cli/command.h \
	src/cli/commands.h \
	src/cli/find.c \
	src/cli/find_explain.c src/cli/find_explain.h \
	src/cli/find_grid.c src/cli/find_grid.h \
	src/cli/find_options.c src/cli/find_options.h \
	src/cli/find_starts.c src/cli/find_starts.h \
	src/cli/help.c src/cli/help.h \
	src/cli/message.c src/cli/message.h \
	src/cli/options.c src/cli/options.h \
	src/cli/output.c src/cli/output.h \
	src/cli/problem_options.c src/cli/problem_options.h \
	src/cli/problem_report.c src/cli/problem_report.h \
	src/cli/quantity.c src/cli/quantity.h
