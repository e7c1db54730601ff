# The client's objects for x64, and $(OUT)/libseaway-client.a, which holds them and every library
# that they need. Set `cc`, `ar`, `flags`, `own_flags`, `enet_platform` and `recipe`, the files that
# set those; then include this after packaging/client.mk.
.DELETE_ON_ERROR:

cc := $(shell command -v ccache) $(cc)
own_flags += -DSW_WITHOUT_AVX512

objects_of = $(patsubst %.c,$(OUT)/objects/%.o,$(1:$(deps)/%=%))
world_objects := $(call objects_of,$(world_sources) $(utf8proc_sources)) \
  $(simd_sources:%.c=$(OUT)/objects/%.avx2.o) $(OUT)/objects/xxhash.o
objects := $(sort $(world_objects) $(OUT)/objects/seaway.pb.o $(OUT)/objects/enet.o \
  $(call objects_of,$(client_sources) $(nanopb_sources) $(sodium_sources) $(zstd_sources)))
hashes_objects := $(call objects_of,$(hashes_sources))

$(objects) $(hashes_objects) $(OUT)/avx2.h.gch: $(recipe) packaging/native.mk packaging/client.mk \
  configure.ac | $(generated)
$(call objects_of,$(sodium_sources)): flags += $(sodium_flags)
$(call objects_of,$(zstd_sources)): flags += $(zstd_flags)

compile = mkdir -p $(@D) && $(cc) $(flags) -MMD -MP -c -o $@
$(OUT)/objects/%.o: %.c
	$(compile) $(own_flags) $<
$(OUT)/objects/%.avx2.o: %.c $(OUT)/avx2.h.gch
	$(compile) $(own_flags) $(FOR_AVX2) -include $(OUT)/avx2.h $<
$(OUT)/objects/%.o: $(deps)/%.c
	$(compile) $(library_flags) -w $<
$(OUT)/objects/seaway.pb.o: $(OUT)/net/seaway.pb.c
	$(compile) $(own_flags) $<
$(OUT)/objects/xxhash.o:
	$(compile) -DXXH_STATIC_LINKING_ONLY -DXXH_IMPLEMENTATION -x c $(OUT)/headers/xxhash.h

# Reading the system's headers takes longer than compiling most files, so these do it once.
$(OUT)/avx2.h.gch:
	echo '#include <immintrin.h>' >$(basename $@)
	$(compile) $(own_flags) $(FOR_AVX2) -x c-header $(basename $@)
$(OUT)/objects/enet.o: $(deps)/enet/$(enet_platform).c $(enet_sources)
	$(compile) $(library_flags) $(enet_flags) -w $(addprefix -include ,$(enet_sources)) $<

# Appended, since objects of different folders share names.
$(OUT)/libseaway-client.a: $(objects)
	rm -f $@
	$(ar) qcsD $@ $^

# The licences of all that is linked in. Whatever ships the client ships this folder too.
notices += enet=$(deps)/enet/LICENSE libsodium=$(deps)/libsodium/LICENSE \
  nanopb=$(deps)/nanopb/LICENSE.txt utf8proc=$(deps)/utf8proc/LICENSE.md zstd=$(deps)/libzstd/LICENSE \
  cglm=/usr/share/doc/libcglm-dev/copyright uthash=/usr/share/doc/uthash-dev/copyright \
  xxhash=/usr/share/doc/libxxhash-dev/copyright
$(OUT)/licenses: $(recipe) packaging/native.mk
	rm -rf $@ && mkdir -p $@
	for notice in $(notices); do cp $${notice#*=} $@/$${notice%=*}.txt || { rm -r $@; exit 1; }; done

# The water shader, in each language.
$(OUT)/shaders: $(wildcard shaders/*)
	rm -rf $@ && mkdir -p $@
	cp shaders/seaway.glsl $@
	sed -f shaders/hlsl.sed shaders/seaway.glsl >$@/seaway.hlsl
	sed -f shaders/godot.sed shaders/seaway.glsl >$@/seaway.gdshaderinc

-include $(objects:.o=.d) $(hashes_objects:.o=.d)
