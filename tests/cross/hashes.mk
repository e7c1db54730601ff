# Builds tests/cross/hashes.c with the project's own lists of sources and determinism flags, for
# scripts/cross-check, which sets OUT, CC, FLAGS, LIBS and, for x86, X86.
include packaging/sources.mk

sources := $(call listed,kernel_sources) $(simd_sources) $(call listed,content_sources) \
  $(filter-out $(addprefix src/import/heightmap/,bmp.c exr.c tiff%c),$(call listed,import_sources)) \
  $(addprefix tests/cross/,hashes.c people.c from_yaml.c no_images.c)
objects := $(sources:%.c=$(OUT)/%.o) \
  $(if $(X86),$(foreach isa,avx2 avx512,$(simd_sources:%.c=$(OUT)/%.$(isa).o)))
compile = $(CC) -std=c11 $(DETERMINISM) $(FLAGS) -Wno-psabi -D_GNU_SOURCE -DSW_ASSERTIONS -DPACKAGE_VERSION='""' \
  -Iinclude -Isrc -I. -MMD -MP -c

$(OUT)/hashes: $(objects)
	$(CC) $(FLAGS) -o $@ $^ $(LIBS) -lcsv -lutf8proc -lyaml -lpng16 -lz -lxxhash -lm

$(OUT)/%.o: %.c Makefile.am
	mkdir -p $(@D)
	$(compile) -o $@ $<

$(OUT)/%.avx2.o: %.c Makefile.am
	mkdir -p $(@D)
	$(compile) $(FOR_AVX2) -o $@ $<

$(OUT)/%.avx512.o: %.c Makefile.am
	mkdir -p $(@D)
	$(compile) $(FOR_AVX512) -o $@ $<

-include $(objects:.o=.d)
