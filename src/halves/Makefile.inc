libcore_la_SOURCES += \
	src/halves/bisection.c src/halves/bisection.h \
	src/halves/branch.c src/halves/branch.h \
	src/halves/bucket.c src/halves/bucket.h \
	src/halves/counter.c \
	src/halves/descent.c src/halves/descent.h \
	src/halves/join.c src/halves/join.h \
	src/halves/layer.c src/halves/layer.h \
	src/halves/model.c src/halves/model.h \
	src/halves/network.c src/halves/network.h \
	src/halves/order.c src/halves/order.h \
	src/halves/plan.c src/halves/plan.h \
	src/halves/saved_plan.c \
	src/halves/separator.c \
	src/halves/shared_stage.c \
	src/halves/slice.c \
	src/halves/transitions.c src/halves/transitions.h \
	src/halves/weights.c src/halves/weights.h \
	src/halves/work_stack.c src/halves/work_stack.h
