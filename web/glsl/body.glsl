// Also draws the shadow map, where SHADOW is defined.
VARYING vec3 vPosition;
VARYING vec3 vNormal;
VARYING vec3 vRim;
VARYING vec4 vColor; // alpha is 1 for the selected body

#ifdef VERTEX
layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec4 aRim; // on a sail, y and w are how far above and behind its tack
layout(location = 3) in vec3 aColor;
layout(location = 4) in vec3 aAt;
layout(location = 5) in vec4 aRotation;
layout(location = 6) in vec4 aLook; // shade, selected, the boom's angle, the share of sail

vec3 rotated(vec3 v)
{
    vec3 twice = 2.0 * cross(aRotation.xyz, v);
    return v + aRotation.w * twice + cross(aRotation.xyz, twice);
}

void main()
{
    bool cloth = aRim.w > 0.0;
    float boom = cloth ? aLook.z : 0.0;
    mat3 swing = mat3(cos(boom), 0.0, -sin(boom), 0.0, 1.0, 0.0, sin(boom), 0.0, cos(boom));
    vec3 spread = cloth ? vec3(0.0, aRim.y, 0.0) - aRim.w * swing[0] : vec3(0.0);
    vPosition = aAt + rotated(aPosition + sqrt(aLook.w) * spread);
    vNormal = rotated(swing * aNormal);
    vRim = cloth ? vec3(0.0) : aRim.xyz;
    vColor = vec4(aColor * aLook.x, aLook.y);
    gl_Position = uProjection * vec4(vPosition, 1.0);
}
#elif defined(SHADOW)
void main()
{
    oColor = vec4(0.0);
}
#else
void main()
{
    vec3 normal = normalize(vNormal);
    vec3 toEye = normalize(uEye - vPosition);
    normal *= dot(normal, toEye) < -0.2 ? -1.0 : 1.0; // the far side of a sail
    float rim = max(max(abs(vRim.x), abs(vRim.y)), abs(vRim.z));
    vec3 albedo = vColor.rgb * (1.0 - 0.35 * smoothstep(-1.0, 1.0, (rim - 0.84) / (fwidth(rim) + 1e-4)));
    float sunlit = sunlitAt(vPosition, normal);
    float gloss = 0.12 * pow(max(dot(normal, normalize(uSun + toEye)), 0.0), 48.0);
    vec3 color = albedo * lightOn(normal, sunlit) + uSunlight * gloss * sunlit;
    color += vColor.a * vec3(1.0, 0.8, 0.3) * (0.02 + 0.3 * pow(1.0 - abs(dot(normal, toEye)), 3.0));
    oColor = develop(throughHaze(color, vPosition));
}
#endif
