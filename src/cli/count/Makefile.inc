libcli_a_SOURCES += \
	src/cli/count/count.c src/cli/count/count.h \
	src/cli/count/estimate.c \
	src/cli/count/list.c \
	src/cli/count/merge.c \
	src/cli/count/options.c src/cli/count/options.h \
	src/cli/count/problem_report.c \
	src/cli/count/progress.c \
	src/cli/count/report.c src/cli/count/report.h \
	src/cli/count/report_json.c \
	src/cli/count/report_statistics.c \
	src/cli/count/report_text.c \
	src/cli/count/submit_line.c
