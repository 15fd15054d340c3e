libcore_la_SOURCES += \
	src/solver/adjacency.c src/solver/adjacency.h \
	src/solver/cut_vertex.c \
	src/solver/decisions.c src/solver/decisions.h \
	src/solver/edges.c src/solver/edges.h \
	src/solver/engine.c \
	src/solver/search.h \
	src/solver/solver.c src/solver/solver.h \
	src/solver/steps.c src/solver/steps.h \
	src/solver/subproblem.c src/solver/subproblem.h
