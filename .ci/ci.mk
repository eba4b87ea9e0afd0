# "make ci", which .ci/run runs. One make runs all the checks, so that each one's serial stretches
# overlap with the others' work. The prerequisites are the files that several checks need: "check"
# runs its own make, which would otherwise race to build them.
ci: stage.stamp nvcc-objects asan/Makefile tsan/Makefile
	$(MAKE) coverage check-tsan check demo lint SHORT=1

.PHONY: ci
