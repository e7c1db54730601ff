/* The uniforms of the water shader: seaway.glsl, seaway.hlsl and seaway.gdshaderinc. */
#ifndef SEAWAY_SHADER_H
#define SEAWAY_SHADER_H

#include <seaway/water.h>

/* With an origin that is a multiple of this, in metres, the shader has the server's bits. */
#define SW_SHADER_GRID 512.0

/* The length of the shader's `sw_words`, in vectors of four 32-bit numbers. */
#define SW_SHADER_WORDS 474

/* The shader's `sw_words`, byte for byte: a std140 uniform block or an HLSL constant buffer. Its
 * size is fixed. Its layout is private, so take the shader from the library's own release. */
typedef struct sw_shader_uniforms {
    uint32_t words[SW_SHADER_WORDS][4];
} sw_shader_uniforms;

/* Describes one water at the time that is being drawn, for vertices whose x and z are measured
 * from `origin`. It allocates nothing. Returns how many of the words it wrote, which are all that
 * need uploading. If the water is not there at that time or the origin is outside the world, it
 * returns 0 and describes a flat surface. */
SW_API uint32_t sw_shader_fill(const sw_water *water, sw_time time, sw_water_id id,
                               const double origin[2], sw_shader_uniforms *uniforms);

#endif
