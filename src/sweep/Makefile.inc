libcore_la_SOURCES += \
	src/sweep/counter.c \
	src/sweep/diagram.c src/sweep/diagram.h \
	src/sweep/filter.c src/sweep/filter.h \
	src/sweep/history.c \
	src/sweep/pass.c src/sweep/pass.h \
	src/sweep/plan.c src/sweep/plan.h \
	src/sweep/saved_plan.c \
	src/sweep/sources.c src/sweep/sources.h \
	src/sweep/survey.c src/sweep/survey.h \
	src/sweep/tails.c \
	src/sweep/unrank.c src/sweep/unrank.h
