# The user's guides. They link only to one another, so the pages on internals need not be installed.
doc_DATA = NEWS \
	docs/choosing.md docs/cluster.md docs/count.md docs/find.md docs/graphs.md docs/install.md \
	docs/ledger.md docs/library.md docs/notation.md docs/performance.md docs/python.md \
	docs/referee.md docs/scaling.svg docs/tour.svg

recordsdir = $(docdir)/records
records_DATA = docs/records/README.md \
	docs/records/closed-10x10-0.jsonl docs/records/closed-10x10-1.jsonl \
	docs/records/closed-10x10-recount.jsonl docs/records/closed-9x10.jsonl \
	docs/records/open-9x9.jsonl docs/records/open-9x9-classes.jsonl \
	docs/records/open-9x9-recount.jsonl docs/records/open-9x10.jsonl \
	docs/records/open-9x10-recount.jsonl \
	docs/records/king-12x12.jsonl docs/records/square-sum-76.jsonl \
	docs/records/wazir-19x19.jsonl docs/records/wazir-torus-9x9.jsonl \
	docs/records/wazir-torus-10x10.jsonl docs/records/closed-wazir-torus-11x11.jsonl

EXTRA_DIST += docs
