// What every program shares: the camera, the light and the sky. Positions are relative to the
// frame's origin, and colours are linear until `develop`. In these files, what lies between "Begin"
// and "End" is also compiled by Godot: see packaging/godot/shaders.
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;

uniform mat4 uProjection;
uniform mat3 uAxes;
uniform vec3 uEye;
uniform vec2 uRange;
uniform vec2 uPixels;
uniform vec2 uNoiseShift; // the origin, less whole repeats of the noise
uniform float uSeconds;
uniform float uGloom; // 0 is fair weather, 1 a storm
uniform vec3 uSun;
uniform vec3 uSunlight;
uniform vec3 uSkylight;
uniform vec3 uZenith;
uniform vec3 uHorizon;
uniform float uVisibility;
uniform sampler2D uNoise;
uniform sampler2DShadow uShadows;
uniform mat4 uShadowProjection;
uniform float uShadowTexel;

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
out vec4 oColor;

// Begin noise.
// `period` is a power of two, so that the pattern stays put when the origin moves.
vec4 noiseAt(vec2 xz, float period)
{
    return texture(uNoise, (xz + uNoiseShift) / period);
}
// End noise.

// Begin sky.
vec3 clearSky(vec3 direction)
{
    float sunward = max(dot(direction, uSun), 0.0);
    return mix(uZenith, uHorizon, exp(-5.5 * max(direction.y, 0.0))) +
           uSunlight * (0.07 * pow(sunward, 6.0) + 0.25 * pow(sunward, 90.0));
}

// `blur` is a mip level.
vec3 cloudySky(vec3 direction, float blur)
{
    vec2 at = direction.xz / (max(direction.y, 0.0) + 0.14) * 0.085 + uSeconds / 1024.0;
    float cloud = textureLod(uNoise, at, blur).a + 0.22 * (textureLod(uNoise, 5.0 * at, blur + 1.0).a - 0.5);
    float sunward = textureLod(uNoise, at + 0.012 * uSun.xz, blur + 1.0).a;
    float threshold = mix(0.54, 0.12, uGloom);
    float cover = smoothstep(threshold, threshold + 0.25, cloud) * smoothstep(0.0, 0.13, direction.y);
    float lit = clamp(0.75 + 3.0 * (cloud - sunward) - 1.3 * (cloud - 0.6), 0.0, 1.0);
    vec3 color = mix(mix(vec3(0.7, 0.78, 0.95), vec3(0.025, 0.035, 0.055), uGloom),
                     mix(vec3(2.1, 2.0, 1.85), 0.66 * uHorizon, uGloom), lit);
    return mix(clearSky(direction), color, cover);
}
// End sky.

// 1 in the sun, 0 in a body's shadow.
float sunlitAt(vec3 position, vec3 normal)
{
    vec3 at = (uShadowProjection * vec4(position + 2.0 * uShadowTexel * (normal + uSun), 1.0)).xyz;
    float outside = smoothstep(0.85, 1.0, max(max(abs(at.x), abs(at.y)), abs(at.z)));
    vec3 texel = vec3(0.6, -0.6, 0.0) / float(textureSize(uShadows, 0).x);
    at = 0.5 * at + 0.5;
    float lit = texture(uShadows, at + texel.xxz) + texture(uShadows, at + texel.xyz) +
                texture(uShadows, at + texel.yxz) + texture(uShadows, at + texel.yyz);
    return max(0.25 * lit, outside);
}

vec3 lightOn(vec3 normal, float sunlit)
{
    return uSunlight * max(dot(normal, uSun), 0.0) * sunlit + uSkylight * (0.68 + 0.32 * normal.y);
}

vec3 throughHaze(vec3 color, vec3 position)
{
    vec3 ray = position - uEye;
    float reach = uVisibility + 3.0 * max(-ray.y, 0.0);
    float edge = min(16000.0, uRange.y);
    float clear = exp(-length(ray) / reach) * (1.0 - smoothstep(0.56 * edge, edge, length(ray.xz)));
    return mix(clearSky(normalize(vec3(ray.x, 0.0, ray.z) + 1e-6)), color, clear);
}
#endif
