libcore_la_SOURCES += \
	src/board/board.c src/board/board.h \
	src/board/board_json.c src/board/board_json.h \
	src/board/checker.c src/board/checker.h \
	src/board/clue_proof.c \
	src/board/four_lines.c \
	src/board/links.h \
	src/board/marks.c \
	src/board/movement.c src/board/movement.h \
	src/board/named_graph.c src/board/named_graph.h \
	src/board/problem.c src/board/problem.h \
	src/board/proof.c src/board/proof.h \
	src/board/quotient.c src/board/quotient.h \
	src/board/square_name.c src/board/square_name.h \
	src/board/symmetry.c src/board/symmetry.h \
	src/board/symmetry_proof.c \
	src/board/traits.c src/board/traits.h
