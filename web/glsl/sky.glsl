VARYING vec3 vRay;

#ifdef VERTEX
void main()
{
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    vRay = uAxes * vec3(1.0, corner);
    gl_Position = vec4(corner, 1.0, 1.0);
}
#else
void main()
{
    vec3 direction = normalize(vRay);
    float disc = smoothstep(0.9996, 0.9999, dot(direction, uSun)) * (1.0 - uGloom);
    oColor = develop(cloudySky(direction, 0.0) + 6.0 * disc * uSunlight);
}
#endif
