// The shipped shader gives the surface's shape. All that is added here is its look.
uniform sampler2D uShape; // level above the uniforms' own, depth, the waves' share
uniform sampler2D uLook;  // cover, flow along x and z
uniform sampler2D uBehind;
uniform sampler2D uBehindDepth;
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
// From the eye along its axis, to whatever was drawn before the water.
float distanceBehind(vec2 pixel)
{
    float depth = textureLod(uBehindDepth, pixel, 0.0).r;
    return uRange.x * uRange.y / (uRange.y - depth * (uRange.y - uRange.x));
}

// Noise that a flow carries along: two copies, each reset while the other is shown.
vec4 drifting(vec2 xz, vec2 flow, float period)
{
    float age = fract(uSeconds / 2.0);
    return mix(noiseAt(xz - flow * 2.0 * age, period),
               noiseAt(xz - flow * 2.0 * fract(age + 0.5) + 0.37 * period, period), abs(2.0 * age - 1.0));
}

// The sky, or whatever on the screen the reflected ray runs into.
vec3 reflection(vec3 ray, float distance)
{
    vec3 color = cloudySky(ray, 2.0);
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
            return mix(color, undevelop(textureLod(uBehind, pixel, 0.0).rgb), smoothstep(0.0, 0.04, inside));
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
    vec3 kept = exp(-vec3(0.85, 0.26, 0.21) * thickness);
    return mix(scattered, undevelop(textureLod(uBehind, pixel, 0.0).rgb), kept);
}

// `amount` is the share of the surface that is white.
float foamCover(float amount, float web)
{
    return smoothstep(0.95 - amount, 1.3 - amount, web) * smoothstep(0.0, 0.25, amount);
}

void main()
{
    vec3 look = textureLod(uLook, (tileTexel(vPosition.xz) + 0.5) / TILE_SIDE, 0.0).xyz;
    float footprint = max(length(dFdx(vRest)), length(dFdy(vRest)));
    vec2 pixel = gl_FragCoord.xy / uPixels;
    float distance = 1.0 / gl_FragCoord.w;
    float thickness = max(distanceBehind(pixel) - distance, 0.0);
    vec3 toEye = normalize(uEye - vPosition);

    SwWaves waves = sw_waves(vRest, 1.2 * footprint);
    SwSurface surface = sw_surface(waves, vShape.x, vec2(0.0));
    float steep = length(vShape.zw);
    vec2 flow = look.yz + 0.03 * uWind + vec2(0.1, 0.05);
    vec2 along = vRest - normalize(flow) * vPosition.y * smoothstep(0.3, 1.0, steep) * 0.3;
    vec4 fine = drifting(along, flow, 8.0);
    vec4 coarse = drifting(along, 1.5 * flow, 32.0);
    vec4 gusts = noiseAt(vRest, 512.0);
    float ruffle = mix(0.1, 0.3, smoothstep(0.0, 1.5, uWaveBound * vShape.y * surface.gain + length(look.yz)));
    vec2 slope = vShape.zw - vShape.y * surface.normal.xz / surface.normal.y +
                 ruffle * (0.4 + 1.2 * gusts.a) * (fine.rg + coarse.rg - 1.0) + 0.05 * (gusts.rg - 0.5);
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    float sunlit = sunlitAt(vPosition, vec3(0.0, 1.0, 0.0));

    // Crests are thin, so more light comes through them.
    float crest = clamp(0.35 + 1.3 * vShape.y * surface.displacement.y / (uWaveBound + 0.5), 0.0, 1.0);
    vec3 deep = mix(vec3(0.001, 0.02, 0.05), vec3(0.006, 0.028, 0.038), uGloom);
    vec3 thin = mix(vec3(0.003, 0.085, 0.105), vec3(0.02, 0.11, 0.105), uGloom);
    float shoal = exp(-0.16 * vShape.x);
    vec3 scattered = mix(deep, thin, max(crest * crest, shoal)) * lightOn(normal, 0.5 + 0.5 * sunlit);
    vec3 color = refraction(pixel, slope, distance, thickness, scattered);

    // Schlick's approximation, held back far off, where each pixel holds many slopes.
    float facing = max(dot(normal, toEye), 0.0);
    float blur = smoothstep(0.1, 12.0, footprint);
    float fresnel = 0.02 + mix(0.85, 0.5, blur) * pow(1.0 - facing, 5.0);
    vec3 ray = reflect(-toEye, normal);
    ray = normalize(vec3(ray.x, abs(ray.y) + 0.02 + 0.12 * blur, ray.z));
    float edge = smoothstep(0.0, 0.08, thickness);
    color = mix(color, reflection(ray, distance), fresnel * edge);
    float sharpness = mix(900.0, 90.0, blur);
    color += sunlight() * (1.0 - uGloom) * sunlit * edge * 0.0016 * sharpness *
             pow(max(dot(normal, normalize(uSun + toEye)), 0.0), sharpness);

    float whitecaps = smoothstep(mix(0.8, 0.92, uGloom), 0.45, waves.area) * min(surface.gain, 1.0) * vShape.y;
    float streaks = uGloom * 0.3 * crest * (0.3 + 1.4 * gusts.a);
    float lapping = 0.62 * smoothstep(0.45, 0.0, thickness * (0.15 + abs(toEye.y))) * (0.35 + 2.2 * ruffle);
    float surf = 0.65 * smoothstep(3.0, 0.3, vShape.x) * vShape.y * smoothstep(0.0, 0.5, waves.motion.y);
    float rapids = 0.9 * smoothstep(0.03, 0.7, steep) + 0.28 * smoothstep(0.8, 3.5, length(look.yz));
    float amount = min(max(max(0.85 * whitecaps + streaks, lapping + surf), rapids), 0.95);
    float foam = foamCover(amount, 0.55 * fine.b + 0.45 * coarse.b + 0.3 * (coarse.a - 0.5));
    color = mix(color, 0.8 * lightOn(normal, sunlit) + 0.1, foam * edge);

    if (look.x < 0.5) {
        discard;
    }
    oColor = develop(throughHaze(color, vPosition));
}
#endif
