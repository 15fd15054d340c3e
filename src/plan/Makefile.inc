libcore_la_SOURCES += \
	src/plan/convention.h \
	src/plan/lengths.c \
	src/plan/plan.c src/plan/plan.h \
	src/plan/planner.c src/plan/planner.h \
	src/plan/sample.c \
	src/plan/saved_plan.c src/plan/saved_plan.h \
	src/plan/saved_question.c \
	src/plan/settings.h \
	src/plan/strategy.c \
	src/plan/terms.c src/plan/terms.h
