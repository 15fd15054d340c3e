libcore_la_SOURCES += \
	src/ledger/division.c src/ledger/division.h \
	src/ledger/ledger.c src/ledger/ledger.h \
	src/ledger/reader.c \
	src/ledger/record.c \
	src/ledger/sibling.c \
	src/ledger/tally.c src/ledger/tally.h
