# The sweep that meets in the middle.
libcore_la_SOURCES += \
	src/halves/agenda.c src/halves/agenda.h \
	src/halves/bisection.c src/halves/bisection.h \
	src/halves/branch.c src/halves/branch.h \
	src/halves/counter.c src/halves/counter.h \
	src/halves/descent.c src/halves/descent.h \
	src/halves/engine.c \
	src/halves/join.c src/halves/join.h \
	src/halves/layer.c src/halves/layer.h \
	src/halves/model.c src/halves/model.h \
	src/halves/network.c src/halves/network.h \
	src/halves/order.c src/halves/order.h \
	src/halves/plan.c src/halves/plan.h \
	src/halves/plan_json.c \
	src/halves/separator.c src/halves/separator.h \
	src/halves/slice.c src/halves/slice.h \
	src/halves/transitions.c src/halves/transitions.h \
	src/halves/weights.c src/halves/weights.h
unit_tests += tests/unit/halves tests/unit/halves_join tests/unit/threads
EXTRA_DIST += tests/unit/halves_helpers.h
