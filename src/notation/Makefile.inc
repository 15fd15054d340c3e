libcore_la_SOURCES += \
	src/notation/batch.c src/notation/batch.h \
	src/notation/blocks.c src/notation/blocks.h \
	src/notation/cells.c src/notation/cells.h \
	src/notation/characters.c src/notation/characters.h \
	src/notation/clues.c src/notation/clues.h \
	src/notation/cuts.c \
	src/notation/drawing.c src/notation/drawing.h \
	src/notation/graph_file.c src/notation/graph_file.h \
	src/notation/graph_tour.c \
	src/notation/grid.h \
	src/notation/hint.c \
	src/notation/json.c \
	src/notation/judge.c src/notation/judge.h \
	src/notation/lines.c src/notation/lines.h \
	src/notation/read.c src/notation/read.h \
	src/notation/read_grid.c \
	src/notation/read_list.c \
	src/notation/reading.h \
	src/notation/rectangle.c \
	src/notation/repeats.c \
	src/notation/rows.c src/notation/rows.h \
	src/notation/sink.c src/notation/sink.h \
	src/notation/spell.h \
	src/notation/style.h \
	src/notation/svg.c src/notation/svg.h \
	src/notation/tokens.c src/notation/tokens.h \
	src/notation/told.c \
	src/notation/vertex_names.c src/notation/vertex_names.h \
	src/notation/visited.h \
	src/notation/words.c src/notation/words.h \
	src/notation/write.c src/notation/write.h

libcli_a_SOURCES += \
	src/cli/check.c \
	src/cli/input.c src/cli/input.h \
	src/cli/input_tours.c src/cli/input_tours.h \
	src/cli/show.c \
	src/cli/tour_options.c src/cli/tour_options.h

unit_tests += tests/unit/ledger_damage tests/unit/read tests/unit/write
cli_tests += tests/cli/board.bats tests/cli/check.bats tests/cli/show.bats
EXTRA_DIST += tests/fuzz
