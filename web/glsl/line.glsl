uniform float uOpacity;
uniform float uBehindSolids; // the share of that which is left behind a body or the ground
uniform sampler2D uSolidDepth;
uniform float uPixelRatio;
uniform float uHalo; // if above 0, the line is dark, and this much wider

VARYING vec3 vColor;

#ifdef VERTEX
layout(location = 0) in vec3 aFrom;
layout(location = 1) in vec3 aTo;
layout(location = 2) in vec4 aStyle; // colour and width

// A little towards the eye, so that a line on a surface is not hidden by it.
vec4 project(vec3 position)
{
    return uProjection * vec4(mix(position, uEye, 0.003), 1.0);
}

vec4 clipped(vec4 end, vec4 other)
{
    float near = 1.01 * uRange.x;
    return end.w < near && other.w > near ? mix(end, other, (near - end.w) / (other.w - end.w)) : end;
}

void main()
{
    vec4 from = clipped(project(aFrom), project(aTo));
    vec4 to = clipped(project(aTo), project(aFrom));
    vec2 along = normalize((to.xy / to.w - from.xy / from.w) * uPixels + 1e-6);
    float side = gl_VertexID % 2 == 0 ? -1.0 : 1.0;
    gl_Position = gl_VertexID < 2 ? from : to;
    gl_Position.xy += vec2(-along.y, along.x) * side * (aStyle.w + uHalo) * uPixelRatio / uPixels * gl_Position.w;
    vColor = uHalo > 0.0 ? vec3(0.0, 0.02, 0.05) : aStyle.rgb;
}
#else
void main()
{
    bool behind = gl_FragCoord.z > textureLod(uSolidDepth, gl_FragCoord.xy / uPixels, 0.0).r;
    oColor = vec4(vColor, uOpacity * (behind ? uBehindSolids : 1.0));
}
#endif
