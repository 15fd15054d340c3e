libcore_la_SOURCES += \
	src/count/answer.c \
	src/count/by_move.c \
	src/count/count.c src/count/count.h \
	src/count/estimate.c src/count/estimate.h \
	src/count/merge.c \
	src/count/schedule.c \
	src/count/totals.c \
	src/count/verify.c
