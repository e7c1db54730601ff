// The shipped shader gives the surface's shape. All that is added here is its look.
uniform sampler2D uShape; // level above the uniforms' own, depth, the waves' share
uniform sampler2D uLook;  // cover, flow along x and z, churn
uniform sampler2D uBehind;
uniform sampler2D uBehindDepth;
uniform sampler2D uFoam;
uniform vec3 uFoamArea;
uniform float uBase;     // the level, for a water whose uniforms have not come
uniform float uFloor;    // the height from which the distances of patches are measured
uniform float uCoarsest; // the spacing of vertices, for each metre from the eye
uniform float uWaveBound;
uniform vec2 uWind;

VARYING vec3 vPosition;
VARYING vec2 vRest;
VARYING vec4 vShape; // depth, the waves' share, and the still surface's slope along x and z

#ifdef VERTEX
void main()
{
    vRest = patchVertex();
    float distance = length(vec3(vRest.x, uFloor, vRest.y) - uEye);
    SwWaves waves = sw_waves(vRest, 1.5 * uCoarsest * distance);
    vec4 shape = readTile(uShape, waves.column);
    SwSurface surface = sw_surface(waves, shape.y, vec2(0.0));
    vPosition = surface.position;
    vPosition.y += uBase + shape.x + (shape.z - 1.0) * surface.displacement.y;

    vec2 step = vec2(uTile.z, 0.0);
    vec2 rise = vec2(readTile(uShape, vRest + step).x - readTile(uShape, vRest - step).x,
                     readTile(uShape, vRest + step.yx).x - readTile(uShape, vRest - step.yx).x);
    vShape = vec4(shape.yz, 0.5 * rise / uTile.z);
    gl_Position = uProjection * vec4(vPosition, 1.0);
}
#else
// Begin water.
// Noise that a flow carries along: two copies, each reset while the other is shown.
vec4 drifting(vec2 xz, vec2 flow, float period)
{
    float age = fract(uSeconds / 2.0);
    return mix(noiseAt(xz - flow * 2.0 * age, period),
               noiseAt(xz - flow * 2.0 * fract(age + 0.5) + 0.37 * period, period), abs(2.0 * age - 1.0));
}

const vec3 ABSORPTION = vec3(0.85, 0.26, 0.21); // for each metre

// The share of the surface that is white: from breaking crests, lapping, surf, rapids and wakes.
float foamAmount(SwWaves waves, float gain, float crest, float thickness, float speed)
{
    float gusts = noiseAt(vRest, 256.0).a;
    float whitecaps = smoothstep(mix(0.7, 0.85, uGloom), 0.4, waves.area) * min(gain, 1.0) * vShape.y;
    float streaks = uGloom * crest * (0.05 + 0.55 * gusts);
    float lapping = 0.55 * smoothstep(0.4, 0.0, thickness) * smoothstep(-0.4, 0.8, uWaveBound * vShape.y + speed);
    float surf = 0.6 * smoothstep(4.0, 0.3, vShape.x) * vShape.y * smoothstep(0.0, 0.5, waves.motion.y);
    float rapids = 0.55 * smoothstep(0.03, 0.8, length(vShape.zw)) + 0.25 * smoothstep(0.8, 3.5, speed);
    vec2 onMap = (vPosition.xz - uFoamArea.xy) / uFoamArea.z;
    float wakes = textureLod(uFoam, 0.5 * onMap + 0.5, 0.0).r * smoothstep(1.0, 0.8, length(onMap));
    return min(max(max(0.8 * whitecaps + streaks, lapping + surf), max(rapids, wakes)), 0.85);
}

struct WaterLook {
    vec2 slope;
    vec3 normal;
    vec3 tint; // of the light that the water scatters
    float foam;
    vec3 foamNormal;
};

// `look` is the tile's texel, and `footprint` the pixel's width. `under` is the depth of whatever is
// seen through the water.
WaterLook waterLook(vec4 look, float footprint, float under)
{
    SwWaves waves = sw_waves(vRest, 1.2 * footprint);
    SwSurface surface = sw_surface(waves, vShape.x, vec2(0.0));

    float speed = length(look.yz);
    vec2 flow = look.yz + 0.03 * uWind + vec2(0.1, 0.05);
    vec4 fine = drifting(vRest, flow, 8.0);
    vec4 coarse = drifting(vRest, 1.3 * flow, 32.0);
    vec4 gusts = noiseAt(vRest, 512.0);
    float ruffle = mix(0.08, 0.24, smoothstep(0.0, 1.5, uWaveBound * vShape.y * surface.gain + speed));
    WaterLook water;
    water.slope = vShape.zw - vShape.y * surface.normal.xz / surface.normal.y +
                  ruffle * (0.4 + 1.2 * gusts.a) * (fine.rg + coarse.rg - 1.0) + 0.04 * (gusts.rg - 0.5);
    water.normal = normalize(vec3(-water.slope.x, 1.0, -water.slope.y));

    // Crests are thin, so more light comes through them.
    float crest = clamp(0.35 + 1.3 * vShape.y * surface.displacement.y / (uWaveBound + 0.5), 0.0, 1.0);
    vec3 deep = mix(vec3(0.001, 0.024, 0.058), vec3(0.008, 0.034, 0.045), uGloom);
    vec3 thin = mix(vec3(0.003, 0.11, 0.125), vec3(0.025, 0.13, 0.125), uGloom);
    float shoal = exp(-0.16 * vShape.x);
    water.tint = mix(deep, thin, max(crest * crest, shoal));

    float amount = max(foamAmount(waves, surface.gain, crest, under, speed), 0.75 * look.w);
    float web = 0.45 * fine.b + 0.3 * coarse.b + 0.25 * noiseAt(vRest, 2.0).b + 0.4 * (coarse.a - 0.5);
    float falling = smoothstep(0.6, 1.5, length(vShape.zw));
    float across = dot(vRest, normalize(vec2(-flow.y, flow.x)));
    vec4 strands = texture(uNoise, vec2(across / 16.0, vPosition.y / 160.0 + uSeconds / 16.0));
    web = mix(web, 0.5 * strands.b + 0.9 * strands.a - 0.25, falling);
    water.foamNormal = normalize(water.normal + vec3(0.0, falling, 0.0));
    float foam = smoothstep(0.9 - amount, 1.35 - amount, web) * smoothstep(0.0, 0.25, amount) + 0.06 * amount;
    water.foam = min(foam, 1.0);
    return water;
}
// End water.

vec3 reflectedSky(vec3 ray)
{
    return mix(cloudySky(ray, 3.0), clearSky(ray), 0.5 - 0.3 * uGloom);
}

#ifdef NO_BACKDROP
// With no picture of what lies behind the water, it mirrors the sky and has a bed of sand.
float thicknessAt(vec2 pixel, float distance)
{
    return max(vShape.x, 0.0) / (0.25 + 0.75 * abs(normalize(uEye - vPosition).y));
}

vec3 reflection(vec3 ray, float distance)
{
    return reflectedSky(ray);
}

vec3 refraction(vec2 pixel, vec2 bend, float distance, float thickness, vec3 scattered)
{
    return mix(scattered, vec3(0.45, 0.38, 0.25) * lightOn(vec3(0.0, 1.0, 0.0), 1.0), exp(-ABSORPTION * thickness));
}
#else
// From the eye along its axis, to whatever was drawn before the water.
float distanceBehind(vec2 pixel)
{
    float depth = textureLod(uBehindDepth, pixel, 0.0).r;
    return uRange.x * uRange.y / (uRange.y - depth * (uRange.y - uRange.x));
}

// A pixel on the outline of something nearer has that thing's depth, which tells nothing of the water.
float thicknessAt(vec2 pixel, float distance)
{
    float thickness = distanceBehind(pixel) - distance;
    return thickness < -0.4 - 0.01 * distance ? 2.0 * vShape.x : max(thickness, 0.0);
}

// The sky, or whatever on the screen the reflected ray runs into.
vec3 reflection(vec3 ray, float distance)
{
    vec3 color = reflectedSky(ray);
    float reach = 0.25 + 0.01 * distance;
    for (int i = 0; i < 14; i++) {
        vec4 clip = uProjection * vec4(vPosition + ray * reach, 1.0);
        vec2 pixel = 0.5 * clip.xy / clip.w + 0.5;
        float inside = min(min(pixel.x, 1.0 - pixel.x), min(pixel.y, 1.0 - pixel.y));
        if (inside < 0.0 || clip.w < 0.0) {
            break;
        }
        float past = clip.w - distanceBehind(pixel);
        if (past > 0.0 && past < 0.8 * reach + 0.5) {
            return mix(color, undevelop(textureLod(uBehind, pixel, 0.0).rgb), 0.6 * smoothstep(0.0, 0.04, inside));
        }
        reach *= 1.7;
    }
    return color;
}

// What comes up through the surface: the scene behind it, dimmed by the water in between, and the
// light that the water scatters. `thickness` is that water's length along the ray.
vec3 refraction(vec2 pixel, vec2 bend, float distance, float thickness, vec3 scattered)
{
    vec2 bent = pixel + bend * min(thickness, 1.5) * 0.5 / distance;
    float bentThickness = distanceBehind(bent) - distance;
    if (bentThickness > 0.0) {
        pixel = bent;
        thickness = bentThickness;
    }
    vec3 kept = exp(-ABSORPTION * thickness);
    return mix(scattered, undevelop(textureLod(uBehind, pixel, 0.0).rgb), kept);
}
#endif

#ifdef DRY_BOXES
uniform mat4 uDryBoxes[DRY_BOXES]; // each maps a hull's interior to the cube from -1 to 1
uniform int uDryCount;

bool insideHull()
{
    for (int i = 0; i < uDryCount; i++) {
        if (all(lessThan(abs((uDryBoxes[i] * vec4(vPosition, 1.0)).xyz), vec3(1.0)))) {
            return true;
        }
    }
    return false;
}
#else
#define insideHull() false
#endif

// `blur` is how much a pixel is too wide to show single wavelets.
vec3 reflected(vec3 color, vec3 normal, float blur, float distance, float sunlit)
{
    // Schlick's approximation, held back far off, where each pixel holds many slopes.
    vec3 toEye = normalize(uEye - vPosition);
    float fresnel = 0.02 + mix(0.7, 0.4, blur) * pow(1.0 - clamp(dot(normal, toEye), 0.0, 1.0), 5.0);
    vec3 ray = reflect(-toEye, normal);
    ray = normalize(vec3(ray.x, abs(ray.y) + 0.02 + 0.12 * blur, ray.z));
    // The finest wavelets break the sun's image into sparks.
    vec2 tilt = noiseAt(vRest + 0.25 * uSeconds, 4.0).rg + noiseAt(vRest - 0.25 * uSeconds, 8.0).rg - 1.0;
    vec3 facet = normalize(normal + 0.3 * vec3(tilt.x, 0.0, tilt.y));
    float sharpness = mix(2000.0, 90.0, sqrt(blur));
    float glint = 0.0011 * sharpness * pow(max(dot(facet, normalize(uSun + toEye)), 0.0), sharpness);
    return mix(color, reflection(ray, distance), fresnel) + uSunlight * (1.0 - uGloom) * sunlit * glint;
}

void main()
{
    vec4 look = textureLod(uLook, (tileTexel(vPosition.xz) + 0.5) / TILE_SIDE, 0.0);
    float footprint = max(length(dFdx(vRest)), length(dFdy(vRest)));
    vec2 pixel = gl_FragCoord.xy / uPixels;
    float distance = 1.0 / gl_FragCoord.w;
    float thickness = thicknessAt(pixel, distance);
    WaterLook water = waterLook(look, footprint, thickness * (0.15 + abs(normalize(uEye - vPosition).y)));
    float sunlit = sunlitAt(vPosition, vec3(0.0, 1.0, 0.0));

    vec3 scattered = water.tint * lightOn(water.normal, 0.5 + 0.5 * sunlit);
    scattered *= max(1.0 + 1.5 * dot(water.normal.xz, normalize(uSun.xz)), 0.4);
    vec3 below = refraction(pixel, water.slope, distance, thickness, scattered);
    vec3 color = reflected(below, water.normal, smoothstep(0.1, 12.0, footprint), distance, sunlit);
    color = mix(color, 0.7 * lightOn(water.foamNormal, sunlit) + 0.15, water.foam);

    if (look.x < 0.5 || insideHull()) {
        discard;
    }
    oColor = develop(throughHaze(mix(below, color, smoothstep(0.0, 0.08, thickness)), vPosition));
}
#endif
