# Turns seaway.glsl into Godot 4's language, which has neither uniform blocks nor `precise`.
/^\/\/ Begin dialect/,/^\/\/ End dialect/c\
// Made from seaway.glsl.\
uniform uvec4 sw_words[474];
s/SW_PRECISE //
