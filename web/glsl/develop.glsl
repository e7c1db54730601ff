// The inspector's tone curve, from linear light to what is shown and back.
#ifndef VERTEX
vec4 develop(vec3 color)
{
    return vec4(pow(1.0 - exp(-1.3 * color), vec3(1.0 / 1.85)), 1.0);
}

vec3 undevelop(vec3 shown)
{
    return -log(1.0 - min(pow(shown, vec3(1.85)), 0.995)) / 1.3;
}
#endif
