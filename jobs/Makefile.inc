jobsdir = $(pkgdatadir)/jobs
dist_jobs_SCRIPTS = jobs/submit
dist_jobs_DATA = \
	jobs/array.slurm jobs/merge.slurm jobs/mpi.pbs jobs/mpi.slurm jobs/node.slurm \
	jobs/common.bash jobs/request.bash jobs/running.bash

# These need root, so scripts/test-slurm runs them, not `make check`.
EXTRA_DIST += tests/slurm
