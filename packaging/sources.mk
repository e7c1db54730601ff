# Reads the lists of sources and the flags of the Linux build, for builds that do without Automake.
# Include it from the top of the tree.
$(foreach name,DETERMINISM FOR_AVX2 FOR_AVX512,$(eval $(shell grep '^$(name) =' Makefile.am)))
lists := $(shell sed -n 's|^include \(src/.*\)|\1|p' Makefile.am)
unfolded = sed -e ':a' -e '/\\$$/{N;s/\\\n//;ba' -e '}'
$(eval $(shell $(unfolded) Makefile.am | grep '^WARNINGS ='))
VERSION := $(shell sed -n 's/^AC_INIT(\[seaway\], \[\(.*\)\])/\1/p' configure.ac)

# $(call listed,kernel_sources) gives the C files of that list.
listed = $(filter %.c,$(shell $(unfolded) $(lists) | sed -n 's/^$(1) +=//p'))
simd_sources := $(call listed,kernel_simd_sources)
client_headers := $(filter-out $(addprefix %/,debug.h record.h server.h sim.h),$(wildcard include/seaway/*.h))
