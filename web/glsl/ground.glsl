uniform sampler2D uGround; // height, slope along x and z, depth of water over it
uniform float uSeaLevel;

VARYING vec3 vPosition;

#ifdef VERTEX
void main()
{
    vec2 xz = patchVertex();
    vPosition = vec3(xz.x, readTile(uGround, xz).x, xz.y);
    gl_Position = uProjection * vec4(vPosition, 1.0);
}
#else
// Begin ground.
// Laid on from above and from both sides, so that it does not smear down cliffs.
vec4 surfaceNoise(vec3 facing, float period)
{
    vec3 at = vPosition + vec3(uNoiseShift.x, 0.0, uNoiseShift.y);
    return facing.y * texture(uNoise, at.xz / period) +
           facing.x * texture(uNoise, vec2(at.z, 1.6 * at.y) / period) +
           facing.z * texture(uNoise, vec2(at.x, 1.6 * at.y) / period);
}

// Sunlight that has passed through wavelets gathers into a moving web.
float caustics(float depth)
{
    float drift = uSeconds / 4.0;
    float web = noiseAt(vPosition.xz + drift, 16.0).b * noiseAt(vPosition.zx - drift, 16.0).b;
    return 1.0 + 1.2 * (web - 0.3) * smoothstep(0.0, 0.6, depth) * (1.0 - uGloom);
}

struct GroundLook {
    vec3 albedo;
    vec3 normal;
};

// `ground` is the tile's texel.
GroundLook groundLook(vec4 ground)
{
    vec3 normal = normalize(vec3(-ground.y, 1.0, -ground.z));
    vec3 facing = normal * normal * normal * normal;
    facing /= facing.x + facing.y + facing.z;
    vec4 broad = noiseAt(vPosition.xz, 512.0);
    vec4 middle = surfaceNoise(facing, 128.0);
    vec4 fine = surfaceNoise(facing, 16.0);
    float aboveSea = vPosition.y - uSeaLevel;
    float height = aboveSea + 3.0 * (middle.a - 0.5);

    float woods = smoothstep(0.49, 0.53, 0.6 * (1.0 - broad.a) + 0.3 * middle.a + 0.1 * fine.a) *
                  smoothstep(4.0, 9.0, height);
    float sandy = max(smoothstep(2.4, 1.8, height), smoothstep(0.0, 0.25, ground.w));
    float steep = length(ground.yz) + 1.1 * (middle.a - 0.5) + 0.4 * (fine.a - 0.5);
    float rocky = smoothstep(0.82, 0.95, steep + max(height, 0.0) / 700.0);
    float snowy = smoothstep(380.0, 420.0, height + 160.0 * broad.a - 60.0 * rocky);

    vec3 grass = mix(vec3(0.07, 0.15, 0.028), vec3(0.19, 0.22, 0.06), middle.a * broad.a * 2.0);
    vec3 sand = mix(vec3(0.6, 0.5, 0.33), vec3(0.24, 0.22, 0.16), smoothstep(3.0, 8.0, height));
    vec3 rock = mix(vec3(0.1, 0.095, 0.09), vec3(0.3, 0.27, 0.23), 0.5 * (middle.r + fine.a));
    vec3 albedo = mix(grass, vec3(0.022, 0.07, 0.024) * (0.4 + 1.2 * fine.a), 0.9 * woods);
    albedo = mix(albedo, sand, sandy);
    albedo = mix(albedo, rock * (1.0 - 0.45 * middle.b * middle.b), rocky);
    albedo = mix(albedo, vec3(0.85), snowy);
    albedo *= (0.85 + 0.3 * fine.a) * mix(0.65, 1.0, smoothstep(0.1, 0.9, abs(aboveSea)));

    float rough = max(mix(0.25 + 0.6 * woods, 0.08, sandy), 0.9 * rocky);
    vec2 bump = rough * (middle.rg + 0.7 * fine.rg - 0.85) + 0.4 * (1.0 - sandy) * (broad.rg - 0.5);
    normal = normalize(normal + vec3(bump.x, (1.0 - facing.y) * (bump.x + bump.y), bump.y));
    return GroundLook(albedo * caustics(ground.w), normal);
}
// End ground.

void main()
{
    GroundLook ground = groundLook(readTile(uGround, vPosition.xz));
    vec3 light = lightOn(ground.normal, sunlitAt(vPosition, ground.normal));
    oColor = develop(throughHaze(ground.albedo * light, vPosition));
}
#endif
