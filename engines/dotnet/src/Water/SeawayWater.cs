namespace Seaway;

/// <summary>
/// The water of a world. An answer is for the client's render time unless <c>at</c> names another,
/// and for any water unless <c>only</c> names one. Several threads may ask at once, between updates.
/// </summary>
public sealed unsafe class SeawayWater
{
    /// <summary>How many numbers <see cref="FillShader"/> needs room for.</summary>
    public const int ShaderLength = 4 * SW_SHADER_WORDS;

    /// <summary>With an origin that is a multiple of this, the shader has the server's bits.</summary>
    public const double ShaderGrid = SW_SHADER_GRID;

    private const int RaysAtOnce = 64;

    private readonly SeawayWorld world;

    internal SeawayWater(SeawayWorld world) => this.world = world;

    /// <summary>The last tick whose answers are final.</summary>
    public ulong SettledTick
    {
        get
        {
            using var lease = world.Handle.Read();
            return sw_water_settled_tick(Pointer(lease));
        }
    }

    /// <summary>The water of that name, or 0.</summary>
    public uint Find(string name)
    {
        using var lease = world.Handle.Read();
        fixed (byte* text = Utf8.Name(name, stackalloc byte[Utf8.Room]))
        {
            return sw_water_find(Pointer(lease), text);
        }
    }

    /// <summary>Null if there is no such water. IDs run from 1 without gaps.</summary>
    public string? NameOf(uint water)
    {
        using var lease = world.Handle.Read();
        return Utf8.Remember(sw_water_name(Pointer(lease), water));
    }

    /// <summary>World y of the topmost surface, or NaN.</summary>
    public double Height(double x, double z, TickTime? at = null, uint only = 0)
    {
        Span<double> height = stackalloc double[1];
        Heights(stackalloc[] { new DoubleXZ(x, z) }, height, at, only);
        return height[0];
    }

    /// <summary>The same for many columns, which is the fastest query.</summary>
    public void Heights(ReadOnlySpan<DoubleXZ> columns, Span<double> heights, TickTime? at = null, uint only = 0)
    {
        using var lease = world.Handle.Read();
        fixed (DoubleXZ* from = columns)
        fixed (double* to = heights)
        {
            sw_water_heights(Pointer(lease), Time(at), only, (double*)from, Count(columns, heights), to);
        }
    }

    /// <summary>The topmost water over a column.</summary>
    public WaterSample Column(double x, double z, TickTime? at = null, uint only = 0)
    {
        Span<WaterSample> sample = stackalloc WaterSample[1];
        Columns(stackalloc[] { new DoubleXZ(x, z) }, sample, at, only);
        return sample[0];
    }

    public void Columns(ReadOnlySpan<DoubleXZ> columns, Span<WaterSample> samples, TickTime? at = null, uint only = 0)
    {
        using var lease = world.Handle.Read();
        fixed (DoubleXZ* from = columns)
        fixed (WaterSample* to = samples)
        {
            sw_water_columns(Pointer(lease), Time(at), only, (double*)from, Count(columns, samples), to);
        }
    }

    /// <summary>The water that holds a point, or else the nearest below it.</summary>
    public WaterSample Point(Double3 point, TickTime? at = null, uint only = 0)
    {
        Span<WaterSample> sample = stackalloc WaterSample[1];
        Points(new ReadOnlySpan<Double3>(&point, 1), sample, at, only);
        return sample[0];
    }

    public void Points(ReadOnlySpan<Double3> points, Span<WaterSample> samples, TickTime? at = null, uint only = 0)
    {
        using var lease = world.Handle.Read();
        fixed (Double3* from = points)
        fixed (WaterSample* to = samples)
        {
            sw_water_points(Pointer(lease), Time(at), only, (double*)from, Count(points, samples), to);
        }
    }

    /// <summary>Where the waves carry the vertex that rests at each column; NaN if it is dry.</summary>
    public void Displace(ReadOnlySpan<DoubleXZ> columns, Span<Double3> positions, TickTime? at = null, uint only = 0)
    {
        using var lease = world.Handle.Read();
        fixed (DoubleXZ* from = columns)
        fixed (Double3* to = positions)
        {
            sw_water_displace(Pointer(lease), Time(at), only, (double*)from, Count(columns, positions), (double*)to);
        }
    }

    /// <summary>The share of each upright capsule that is under water. The height has both caps.</summary>
    public void Immersions(
        ReadOnlySpan<Double3> centres, float radius, float height, Span<float> shares, TickTime? at = null,
        uint only = 0)
    {
        using var lease = world.Handle.Read();
        nuint count = Count(centres, shares);
        fixed (Double3* from = centres)
        fixed (float* to = shares)
        {
            sw_water_immersions(Pointer(lease), Time(at), only, (double*)from, count, radius, height, to);
        }
    }

    /// <summary>How far a wave can rise above or sink below the still level, for culling.</summary>
    public void WaveBounds(ReadOnlySpan<DoubleXZ> columns, Span<float> bounds, TickTime? at = null, uint only = 0)
    {
        using var lease = world.Handle.Read();
        fixed (DoubleXZ* from = columns)
        fixed (float* to = bounds)
        {
            sw_water_wave_bounds(Pointer(lease), Time(at), only, (double*)from, Count(columns, bounds), to);
        }
    }

    /// <summary>The first crossing of a surface or the terrain. For bodies too, use Sweep.</summary>
    public RayHit Raycast(RaySegment ray, TickTime? at = null, uint only = 0)
    {
        using var lease = world.Handle.Read();
        sw_hit hit;
        sw_water_raycast(Pointer(lease), Time(at), only, (double*)&ray, 1, &hit);
        return new RayHit(&hit);
    }

    public void Raycast(ReadOnlySpan<RaySegment> rays, Span<RayHit> hits, TickTime? at = null, uint only = 0)
    {
        using var lease = world.Handle.Read();
        int count = (int)Count(rays, hits);
        sw_hit* found = stackalloc sw_hit[RaysAtOnce];
        fixed (RaySegment* from = rays)
        {
            for (int first = 0; first < count; first += RaysAtOnce)
            {
                int now = Math.Min(RaysAtOnce, count - first);
                sw_water_raycast(Pointer(lease), Time(at), only, (double*)(from + first), (nuint)now, found);
                for (int i = 0; i < now; i++)
                {
                    hits[first + i] = new RayHit(found + i);
                }
            }
        }
    }

    /// <summary>The wind's velocity.</summary>
    public Float3 Wind(TickTime? at = null)
    {
        using var lease = world.Handle.Read();
        Float3 velocity;
        sw_water_wind(Pointer(lease), Time(at), (float*)&velocity);
        return velocity;
    }

    /// <summary>
    /// Fills the shader's buffer <c>SwWater</c> for one water, with vertices measured from the
    /// origin. Returns how many numbers need uploading; 0, for a flat surface, if it is not there.
    /// </summary>
    public int FillShader(uint water, DoubleXZ origin, Span<uint> uniforms, TickTime? at = null)
    {
        if (uniforms.Length < ShaderLength)
        {
            throw new ArgumentException($"the shader needs room for {ShaderLength} numbers", nameof(uniforms));
        }
        using var lease = world.Handle.Read();
        fixed (uint* to = uniforms)
        {
            return 4 * (int)sw_shader_fill(Pointer(lease), Time(at), water, (double*)&origin, (sw_shader_uniforms*)to);
        }
    }

    internal static nuint Count<TItem, TAnswer>(ReadOnlySpan<TItem> items, Span<TAnswer> answers) =>
        items.Length <= answers.Length
            ? (nuint)items.Length
            : throw new ArgumentException($"there are {items.Length} items, and room for {answers.Length} answers");

    private IntPtr Pointer(NativeHandle.Lease lease) => sw_world_water(world.Pointer(lease));

    private TickTime Time(TickTime? at) => at ?? world.RenderTime;
}
