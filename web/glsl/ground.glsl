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
void main()
{
    vec4 ground = readTile(uGround, vPosition.xz);
    vec4 broad = noiseAt(vPosition.xz, 512.0);
    vec4 middle = noiseAt(vPosition.xz + 0.6 * vPosition.y, 64.0);
    vec4 fine = noiseAt(vPosition.xz + 0.6 * vPosition.y, 8.0);
    float height = vPosition.y - uSeaLevel + 3.0 * (middle.a - 0.5);

    float strata = noiseAt(vec2(vPosition.y * 6.0, 0.5 * (vPosition.x + vPosition.z)), 256.0).a;
    vec3 rock = mix(vec3(0.085, 0.078, 0.072), vec3(0.3, 0.26, 0.21), strata);
    vec3 grass = mix(vec3(0.06, 0.135, 0.022), vec3(0.19, 0.21, 0.05), smoothstep(0.3, 0.75, broad.a));
    float wood = smoothstep(0.5, 0.58, 0.65 * (1.0 - broad.a) + 0.35 * middle.a) * smoothstep(4.0, 9.0, height);
    vec3 albedo = mix(grass, vec3(0.018, 0.062, 0.018) * (0.5 + middle.b), 0.85 * wood);
    float sandy = max(smoothstep(2.6, 1.7, height), smoothstep(0.0, 0.25, ground.w));
    albedo = mix(albedo, mix(vec3(0.58, 0.47, 0.29), vec3(0.27, 0.24, 0.17), smoothstep(3.0, 8.0, height)), sandy);
    float rocky = smoothstep(0.62, 0.9, length(ground.yz) + 0.6 * (middle.a - 0.5) + max(height, 0.0) / 700.0);
    albedo = mix(albedo, rock, rocky);
    albedo = mix(albedo, vec3(0.85), smoothstep(380.0, 420.0, height + 160.0 * broad.a - 60.0 * rocky));
    albedo *= (0.8 + 0.4 * fine.a) * mix(0.7, 1.0, smoothstep(0.1, 0.6, abs(vPosition.y - uSeaLevel)));

    float rough = mix(0.3, 0.08, sandy) + 0.9 * rocky + 0.7 * wood * (1.0 - sandy);
    vec2 slope = ground.yz + rough * (middle.rg + 0.6 * fine.rg - 0.8) + 0.3 * (1.0 - sandy) * (broad.rg - 0.5);
    vec3 normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    vec3 light = lightOn(normal, sunlitAt(vPosition, normal));

    // Sunlight that has passed through wavelets gathers into a moving web.
    float web = noiseAt(vPosition.xz + uSeconds / 4.0, 16.0).b * noiseAt(vPosition.zx - uSeconds / 4.0, 16.0).b;
    light *= 1.0 + 1.2 * (web - 0.3) * smoothstep(0.0, 0.6, ground.w) * (1.0 - uGloom);
    oColor = develop(throughHaze(albedo * light, vPosition));
}
#endif
