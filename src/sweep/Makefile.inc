# Counting by frontier states.
libcore_la_SOURCES += \
	src/sweep/blocks.c src/sweep/blocks.h \
	src/sweep/budget.c src/sweep/budget.h \
	src/sweep/counter.c src/sweep/counter.h \
	src/sweep/counts.c src/sweep/counts.h \
	src/sweep/diagram.c src/sweep/diagram.h \
	src/sweep/engine.c \
	src/sweep/filter.c src/sweep/filter.h \
	src/sweep/gather.c src/sweep/gather.h \
	src/sweep/history.c src/sweep/history.h \
	src/sweep/multigraph.c src/sweep/multigraph.h \
	src/sweep/pairing.c src/sweep/pairing.h \
	src/sweep/pass.c src/sweep/pass.h \
	src/sweep/plan.c src/sweep/plan.h \
	src/sweep/plan_json.c \
	src/sweep/reduce.c \
	src/sweep/saved_list.c src/sweep/saved_list.h \
	src/sweep/scatter.c src/sweep/scatter.h \
	src/sweep/squeeze.c src/sweep/squeeze.h \
	src/sweep/store.c src/sweep/store.h \
	src/sweep/survey.c src/sweep/survey.h \
	src/sweep/tails.c src/sweep/tails.h \
	src/sweep/unrank.c src/sweep/unrank.h \
	src/sweep/walk.c src/sweep/walk.h
unit_tests += tests/unit/sweep tests/unit/sweep_blocks tests/unit/sweep_counts tests/unit/sweep_pairing \
	tests/unit/sweep_plan tests/unit/sweep_units
EXTRA_DIST += tests/unit/pairing_helpers.h tests/unit/sweep_helpers.h
