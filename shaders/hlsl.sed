# Turns seaway.glsl into HLSL, for Shader Model 5 and later.
/^\/\/ Begin dialect/,/^\/\/ End dialect/c\
// Made from seaway.glsl.\
cbuffer SwWater {\
    uint4 sw_words[474];\
};
s/SW_PRECISE/precise/
s/^const /static const /
s/\<uvec\([234]\)/uint\1/g
s/\<vec\([234]\)/float\1/g
s/uintBitsToFloat/asfloat/g
s/floatBitsToUint/asuint/g
s/roundEven/round/g
s/inversesqrt/rsqrt/g
