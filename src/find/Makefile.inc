# One tour, on boards of any size.
libcore_la_SOURCES += \
	src/find/adjacency.c src/find/adjacency.h \
	src/find/block.c src/find/block.h \
	src/find/compass.h \
	src/find/construct.c src/find/construct.h \
	src/find/cover.c src/find/cover.h \
	src/find/decisions.c src/find/decisions.h \
	src/find/edges.c src/find/edges.h \
	src/find/engine.c \
	src/find/exhaust.c src/find/exhaust.h \
	src/find/find.c src/find/find.h \
	src/find/layout.c src/find/layout.h \
	src/find/neck.c src/find/neck.h \
	src/find/orbits.c src/find/orbits.h \
	src/find/refute.c src/find/refute.h \
	src/find/repair.c src/find/repair.h \
	src/find/rule.c src/find/rule.h \
	src/find/search.h \
	src/find/solve.c src/find/solve.h \
	src/find/solver.c src/find/solver.h \
	src/find/starts.c src/find/starts.h \
	src/find/steps.c src/find/steps.h \
	src/find/subproblem.c src/find/subproblem.h \
	src/find/walk.c src/find/walk.h

unit_tests += tests/unit/find tests/unit/find_checker tests/unit/find_rules
cli_tests += tests/cli/find.bats tests/cli/find_rules.bats
