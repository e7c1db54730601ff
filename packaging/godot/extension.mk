# The GDExtension for one platform. packaging/godot/build reads this after that platform's own
# makefile, which has the compiler, the flags and the client's archive.
addon := build-godot/package/addons/seaway
godot_objects := $(call objects_of,$(wildcard engines/common/*.c engines/godot/src/*.c \
  engines/godot/src/*/*.c))

$(godot_objects): own_flags += -Iengines/godot/src -isystem build-godot/include \
  -Wno-missing-field-initializers
$(godot_objects): $(recipe) packaging/godot/extension.mk | $(generated)

# Only the entry point is exported. Godot has an ENet and a zstd of its own.
$(OUT)/libseaway-godot.so: $(godot_objects) $(OUT)/libseaway-client.a
	echo '{ global: seaway_godot_init; local: *; };' >$@.map
	$(cc) -shared -s -static-libgcc -Wl,--version-script,$@.map,--no-undefined,-z,relro,-z,now \
	  -o $@ $^ -lm

$(OUT)/seaway-godot.dll: $(godot_objects) $(OUT)/libseaway-client.a
	printf 'EXPORTS\nseaway_godot_init\n' >$@.def
	$(link) -shared -o $@ $^ $@.def -lws2_32 -lwinmm

library_linux := libseaway-godot.so
library_windows := seaway-godot.dll

.PHONY: godot
godot: $(OUT)/$(library_$(PLATFORM)) $(OUT)/licenses
	cp $< $(addon)/bin
	cp $(OUT)/licenses/* $(addon)/licenses

-include $(godot_objects:.o=.d)
