# The client as one DLL for 64-bit Windows. packaging/windows/build runs this.
OUT := build-windows
PLATFORM := windows
archive := dist/seaway-client-windows-x64.zip
$(archive):
include packaging/client.mk
.DELETE_ON_ERROR:

tools := x86_64-w64-mingw32-
# GCC does not align the stack for 32-byte vectors on Windows (its bug 54412), so the assembler
# must turn its aligned moves into unaligned ones.
flags := -O2 -D_WIN32_WINNT=0x0601 -DWIN32_LEAN_AND_MEAN -Wa,-muse-unaligned-vector-move
# mingw-w64's own printf is C99's. The one that Windows ships is not.
own_flags := $(seaway_flags) $(WARNINGS) -D__USE_MINGW_ANSI_STDIO=1 -DSW_PRINTF_DIALECT=gnu_printf \
  -isystem packaging/windows/include
avx2_flags := -mavx2 -DSW_BUILDING_AVX2
link := $(tools)gcc -static -s -Wl,--dynamicbase,--high-entropy-va,--nxcompat,--no-insert-timestamp

objects_of = $(patsubst %.c,$(OUT)/objects/%.o,$(1:$(deps)/%=%))
world_objects := $(call objects_of,$(world_sources) $(utf8proc_sources)) \
  $(simd_sources:%.c=$(OUT)/objects/%.avx2.o) $(OUT)/objects/xxhash.o
objects := $(sort $(world_objects) $(OUT)/objects/seaway.pb.o $(OUT)/objects/version.o \
  $(OUT)/objects/enet.o \
  $(call objects_of,$(client_sources) $(nanopb_sources) $(sodium_sources) $(zstd_sources)))
hashes_objects := $(call objects_of,$(hashes_sources))

$(objects) $(hashes_objects) $(OUT)/avx2.h.gch: packaging/windows/dll.mk packaging/client.mk \
  packaging/windows/include/math.h configure.ac | $(generated)
$(call objects_of,$(sodium_sources)): flags += $(sodium_flags)
$(call objects_of,$(zstd_sources)): flags += $(zstd_flags)

compile = mkdir -p $(@D) && $(tools)gcc $(flags) -MMD -MP -c -o $@
$(OUT)/objects/%.o: %.c
	$(compile) $(own_flags) $<
$(OUT)/objects/%.avx2.o: %.c $(OUT)/avx2.h.gch
	$(compile) $(own_flags) $(avx2_flags) -include $(OUT)/avx2.h $<
$(OUT)/objects/%.o: $(deps)/%.c
	$(compile) $(library_flags) -w $<
$(OUT)/objects/seaway.pb.o: $(OUT)/net/seaway.pb.c
	$(compile) $(own_flags) $<
$(OUT)/objects/xxhash.o:
	$(compile) -DXXH_STATIC_LINKING_ONLY -DXXH_IMPLEMENTATION -x c $(OUT)/headers/xxhash.h

# Reading the system's headers takes longer than compiling most files, so these do it once.
$(OUT)/avx2.h.gch:
	echo '#include <immintrin.h>' >$(basename $@)
	$(compile) $(own_flags) $(avx2_flags) -x c-header $(basename $@)
$(OUT)/objects/enet.o: $(deps)/enet/win32.c $(enet_sources)
	$(compile) $(library_flags) -w $(addprefix -include ,$(enet_sources)) $<

comma := ,
$(OUT)/objects/version.o: packaging/windows/version.rc
	mkdir -p $(@D)
	$(tools)windres -DVERSION=$(VERSION) -DNUMBERS=$(subst .,$(comma),$(VERSION)),0 -o $@ $<

$(OUT)/seaway-client.def: packaging/symbols
	mkdir -p $(@D)
	{ printf 'LIBRARY seaway-client.dll\nEXPORTS\n'; sed -n 's/^libseaway-client //p' $<; } >$@

$(OUT)/seaway-client.dll: $(objects) $(OUT)/seaway-client.def
	$(link) -shared -Wl,-Map,$(@:.dll=.map) -o $@ $^ -lws2_32 -lwinmm

# In Microsoft's own format, which every linker reads. GNU's is not safe with /OPT:REF.
$(OUT)/seaway-client.lib: $(OUT)/seaway-client.def
	lld-link /machine:x64 /def:$< /out:$@

$(OUT)/hashes.exe: $(hashes_objects) $(world_objects)
	$(link) -o $@ $^

headers := $(filter-out $(addprefix %/,debug.h record.h server.h sim.h),$(wildcard include/seaway/*.h))
notices := enet=$(deps)/enet/LICENSE libsodium=$(deps)/libsodium/LICENSE \
  nanopb=$(deps)/nanopb/LICENSE.txt utf8proc=$(deps)/utf8proc/LICENSE.md zstd=$(deps)/libzstd/LICENSE \
  cglm=/usr/share/doc/libcglm-dev/copyright uthash=/usr/share/doc/uthash-dev/copyright \
  xxhash=/usr/share/doc/libxxhash-dev/copyright mingw-w64=/usr/share/doc/mingw-w64-common/copyright \
  libgcc=/usr/share/doc/gcc-mingw-w64-base/copyright

package := $(OUT)/package
$(archive): $(OUT)/seaway-client.dll $(OUT)/seaway-client.lib $(OUT)/seaway-client.def $(headers) \
  $(wildcard shaders/*) examples/client.c docs/windows.md LICENSE
	rm -rf $(package) $@
	mkdir -p $(@D) $(addprefix $(package)/,include/seaway licenses shaders)
	cp $(filter $(OUT)/%,$^) examples/client.c $(package)
	cp $(headers) $(package)/include/seaway
	cp shaders/seaway.glsl $(package)/shaders
	sed -f shaders/hlsl.sed shaders/seaway.glsl >$(package)/shaders/seaway.hlsl
	sed -f shaders/godot.sed shaders/seaway.glsl >$(package)/shaders/seaway.gdshaderinc
	sed -E 's/\[([^]]*)\]\([^)]*\)/\1/g' docs/windows.md >$(package)/README.md
	cp LICENSE $(package)/LICENSE.txt
	for notice in $(notices); do cp $${notice#*=} $(package)/licenses/$${notice%=*}.txt || exit; done
	cd $(package) && find * -type f | LC_ALL=C sort | zip -qX9 $(abspath $@) -@

-include $(objects:.o=.d) $(hashes_objects:.o=.d)
