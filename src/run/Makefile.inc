libcore_la_SOURCES += \
	src/run/pace.c \
	src/run/pool.c src/run/pool.h \
	src/run/queue.c src/run/queue.h \
	src/run/run.c src/run/run.h \
	src/run/shared_memo.c \
	src/run/statistics.c src/run/statistics.h \
	src/run/threads.c src/run/threads.h
