// Seaway's water for a vertex or a pixel. sw_shader_fill, in <seaway/shader.h>, fills sw_words.
//
//     SwWaves waves = sw_waves(rest, 0.0);
//     SwSurface surface = sw_surface(waves, depth_at(waves.column), vec2(0.0, 0.0));
//
// Columns are x and z from the origin that the uniforms were filled for; heights are world y.
// Whatever leads to `displacement` repeats the server's float operations in the server's order.
// Rearranging any of it changes the bits.

// Begin dialect: GLSL 3.30 and ES 3.00 or later, with highp floats and integers.
#if __VERSION__ >= 400 || (defined(GL_ES) && __VERSION__ >= 320)
#define SW_PRECISE precise
#else
#define SW_PRECISE
#endif
layout(std140) uniform SwWater {
    uvec4 sw_words[474];
};
// End dialect.

// A depth for water with no bed.
const float SW_DEEP = 1.0e9;

// The waves at one rest position, before storms and shallows scale their height.
struct SwWaves {
    vec2 column;  // that they carry it to
    vec3 motion;  // shift along x, lift, shift along z
    vec2 slope;
    float area;   // that the surface covers there, as a share of its area at rest
    vec2 cell;
    vec2 offset;
};

struct SwSurface {
    vec3 position;
    vec3 displacement; // from the rest position on the still level
    vec3 normal;
    float gain;        // what storms and shallows made of the waves' height
};

// Sums over waves, four lanes at a time.
struct SwSums {
    vec4 x;
    vec4 y;
    vec4 z;
    vec2 fall;
    vec3 squeeze;
};

vec4 sw_floats(int word)
{
    return uintBitsToFloat(sw_words[word]);
}

// The still level, with its tide.
float sw_level()
{
    return sw_floats(0).x;
}

// For -0.5 to 0.5 turns. A GPU's own sine and cosine differ from maker to maker.
vec4 sw_sine(vec4 t)
{
    SW_PRECISE vec4 t2 = t * t;
    SW_PRECISE vec4 t4 = t2 * t2;
    SW_PRECISE vec4 sine = t * ((6.28318282 - 41.3414213 * t2) +
        t4 * ((81.5961804 - 76.5800646 * t2) + t4 * (41.2052326 - 12.271 * t2)));
    return sine;
}

vec4 sw_cosine(vec4 t)
{
    SW_PRECISE vec4 t2 = t * t;
    SW_PRECISE vec4 t4 = t2 * t2;
    SW_PRECISE vec4 cosine = (1.0 - 19.7390495 * t2) +
        t4 * ((64.9302755 - 85.2868015 * t2) + t4 * (58.8522723 - 21.1620904 * t2));
    return cosine;
}

// Adds the four waves whose eight words start at `word`. Whole cells advance an integer phase,
// which wraps exactly, so only the offset within a cell is ever a float.
SwSums sw_add_waves(SwSums sums, int word, float weight, vec2 cell, vec2 offset, float shortest)
{
    uvec4 phase = sw_words[word] + sw_words[word + 1] * uint(int(cell.x)) +
        sw_words[word + 2] * uint(int(cell.y));
    vec4 turns_x = sw_floats(word + 3);
    vec4 turns_z = sw_floats(word + 4);
    vec4 amplitude = sw_floats(word + 5);
    vec4 shift_x = sw_floats(word + 6);
    vec4 shift_z = sw_floats(word + 7);

    vec4 weights = vec4(weight, weight, weight, weight);
    if (shortest > 0.0) {
        vec4 lengths = inversesqrt(turns_x * turns_x + turns_z * turns_z + 1.0e-20);
        weights *= smoothstep(shortest, 2.0 * shortest, lengths);
    }

    SW_PRECISE vec4 turns = vec4(phase >> 8u) * 5.9604644775390625e-8 +
        (turns_x * offset.x + turns_z * offset.y);
    SW_PRECISE vec4 wrapped = turns - roundEven(turns);
    SW_PRECISE vec4 sine = sw_sine(wrapped) * weights;
    SW_PRECISE vec4 cosine = sw_cosine(wrapped) * weights;
    SW_PRECISE vec4 x = sums.x - shift_x * sine;
    SW_PRECISE vec4 y = sums.y + amplitude * cosine;
    SW_PRECISE vec4 z = sums.z - shift_z * sine;

    SwSums added;
    added.x = x;
    added.y = y;
    added.z = z;
    added.fall = sums.fall + vec2(dot(turns_x, amplitude * sine), dot(turns_z, amplitude * sine));
    added.squeeze = sums.squeeze + vec3(dot(turns_x, shift_x * cosine),
        dot(turns_z, shift_x * cosine), dot(turns_z, shift_z * cosine));
    return added;
}

float sw_sum_lanes(vec4 low, vec4 high)
{
    SW_PRECISE float sum = ((low.x + low.z) + (low.y + low.w)) +
        ((high.x + high.z) + (high.y + high.w));
    return sum;
}

// Waves shorter than `shortest` are left out, and those up to twice as long fade in: give a few
// times the spacing of distant vertices or pixels, so that they do not alias. 0 is exact.
SwWaves sw_waves(vec2 rest, float shortest)
{
    SW_PRECISE vec2 column = rest + sw_floats(0).zw;
    SW_PRECISE vec2 cell = roundEven(column * 0.00390625);
    SW_PRECISE vec2 offset = column - cell * 256.0;

    SwSums low;
    low.x = vec4(0.0, 0.0, 0.0, 0.0);
    low.y = low.x;
    low.z = low.x;
    low.fall = low.x.xy;
    low.squeeze = low.x.xyz;
    SwSums high = low;
    for (int block = 0; block < int(sw_words[1].x); block++) {
        int word = 2 + 17 * block;
        vec2 weight_and_longest = sw_floats(word).xy;
        if (weight_and_longest.y > shortest) {
            low = sw_add_waves(low, word + 1, weight_and_longest.x, cell, offset, shortest);
            high = sw_add_waves(high, word + 9, weight_and_longest.x, cell, offset, shortest);
        }
    }

    // The slope over the rest positions, taken through the inverse of the shift's Jacobian.
    vec2 fall = 6.28318531 * (low.fall + high.fall);
    vec3 jacobian = vec3(1.0, 0.0, 1.0) - 6.28318531 * (low.squeeze + high.squeeze);
    SwWaves waves;
    waves.motion = vec3(sw_sum_lanes(low.x, high.x), sw_sum_lanes(low.y, high.y),
        sw_sum_lanes(low.z, high.z));
    waves.column = rest + waves.motion.xz;
    waves.area = jacobian.x * jacobian.z - jacobian.y * jacobian.y;
    waves.slope = (jacobian.y * fall.yx - jacobian.zx * fall) / waves.area;
    SW_PRECISE vec2 carried = offset + waves.motion.xz;
    waves.cell = cell;
    waves.offset = carried;
    return waves;
}

float sw_ease(float t)
{
    SW_PRECISE float eased = t * t * (3.0 - 2.0 * t);
    return eased;
}

// 1 / x by Newton's method, because GPUs do not round a division correctly.
float sw_reciprocal(float x)
{
    SW_PRECISE float r = uintBitsToFloat(2129859015u - floatBitsToUint(x));
    for (int i = 0; i < 3; i++) {
        r = r * (2.0 - x * r);
    }
    return r;
}

// The gain of the strongest storm over the carried column, then its slope along x and z.
vec3 sw_storm_gain(SwWaves waves)
{
    vec3 gain = vec3(1.0, 0.0, 0.0);
    for (int storm = 0; storm < int(sw_words[1].y); storm++) {
        int word = 2 + 17 * int(sw_words[1].x) + 2 * storm;
        vec4 centre = sw_floats(word);
        float per_square = sw_floats(word + 1).x;
        float extra = sw_floats(word + 1).y;
        SW_PRECISE vec2 away = (waves.cell - centre.xy) * 256.0 + (waves.offset - centre.zw);
        SW_PRECISE float inward =
            (1.0 - (away.x * away.x + away.y * away.y) * per_square) * 1.33333337;
        float t = clamp(inward, 0.0, 1.0);
        SW_PRECISE float lift = 1.0 + extra * sw_ease(t);
        if (lift > gain.x) {
            gain = vec3(lift, -16.0 * extra * t * (1.0 - t) * per_square * away);
        }
    }
    return gain;
}

// `depth` is from the still level to the bed at `waves.column`, or SW_DEEP. `deepening` is its
// slope along x and z, which only tilts the normal, and only in the shallows.
SwSurface sw_surface(SwWaves waves, float depth, vec2 deepening)
{
    vec3 storm = sw_storm_gain(waves);
    float per_depth = sw_floats(0).y;
    float per_lift = storm.x > 1.0 ? sw_reciprocal(storm.x) : 1.0;
    SW_PRECISE float deep = depth * per_depth * per_lift;
    float t = clamp(deep, 0.0, 1.0);
    float shore = sw_ease(t);
    SW_PRECISE float gain = storm.x * shore;
    SW_PRECISE float lift = gain * waves.motion.y;

    float rise = 6.0 * t * (1.0 - t);
    vec2 gain_slope = storm.yz * (shore - rise * t) + rise * per_depth * deepening;
    vec2 slope = gain * waves.slope + waves.motion.y * gain_slope;
    SwSurface surface;
    surface.position = vec3(waves.column.x, sw_level() + lift, waves.column.y);
    surface.displacement = vec3(waves.motion.x, lift, waves.motion.z);
    surface.normal = normalize(vec3(-slope.x, 1.0, -slope.y));
    surface.gain = gain;
    return surface;
}
