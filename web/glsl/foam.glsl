// A disc of foam for each splash and wake, seen from above. It widens and fades as it ages.
uniform vec3 uFoamArea; // x and z of its middle, and how far it reaches

VARYING vec2 vCorner;
VARYING float vAmount;

#ifdef VERTEX
layout(location = 0) in vec2 aAt;
layout(location = 1) in vec3 aMark; // radius, speed, age

const float SECONDS = 6.0;

void main()
{
    float age = aMark.z;
    float radius = 0.3 + 0.6 * aMark.x + 0.3 * sqrt(aMark.y * age);
    vCorner = 2.0 * vec2(gl_VertexID % 2, gl_VertexID / 2) - 1.0;
    vAmount = 0.75 * smoothstep(0.8, 5.0, aMark.y) * smoothstep(0.0, 0.25, age) * max(1.0 - age / SECONDS, 0.0);
    gl_Position = vec4((aAt + radius * vCorner - uFoamArea.xy) / uFoamArea.z, 0.0, 1.0);
}
#else
void main()
{
    oColor = vec4(vAmount * (1.0 - smoothstep(0.3, 1.0, length(vCorner))));
}
#endif
