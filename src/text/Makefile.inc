libcore_la_SOURCES += \
	src/text/characters.c src/text/characters.h \
	src/text/lines.c src/text/lines.h \
	src/text/spell.h \
	src/text/style.h \
	src/text/vertex_names.c src/text/vertex_names.h \
	src/text/words.c src/text/words.h
