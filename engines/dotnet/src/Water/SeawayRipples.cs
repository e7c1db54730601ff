namespace Seaway;

/// <summary>Where a copy of the ripples lies: sample (column, row) is at Min + Spacing × those.</summary>
/// <param name="Overflowed">Events dropped so far, because a step already had its most.</param>
public record struct RippleWindow(DoubleXZ Min, float Spacing, ulong Overflowed);

/// <summary>Rings from splashes and wakes, for looks, in a window that follows a viewer.</summary>
public sealed unsafe class SeawayRipples : IDisposable
{
    private readonly NativeHandle handle;

    /// <summary>A flat window around the origin. Null leaves the library's default.</summary>
    /// <param name="side">Samples along each side; 257.</param>
    /// <param name="spacing">Between samples; 0.25 m.</param>
    /// <param name="speed">At which rings spread; 2 m/s.</param>
    /// <param name="halfLife">In which their height halves; 3 s.</param>
    /// <param name="stepRate">How many calls of Step make a second; 60.</param>
    /// <param name="maxEvents">Taken between two steps; 64.</param>
    /// <param name="water">The only water that ripples; 0 for any.</param>
    public SeawayRipples(
        uint? side = null, float? spacing = null, float? speed = null, float? halfLife = null, uint? stepRate = null,
        uint? maxEvents = null, uint water = 0)
    {
        sw_ripples_def def;
        sw_ripples_def_init(&def, (uint)sizeof(sw_ripples_def));
        def.side = side ?? def.side;
        def.spacing = spacing ?? def.spacing;
        def.speed = speed ?? def.speed;
        def.half_life = halfLife ?? def.half_life;
        def.step_rate = stepRate ?? def.step_rate;
        def.max_events = maxEvents ?? def.max_events;
        def.water = water;
        IntPtr ripples;
        sw_error error;
        SeawayException.Check(sw_ripples_create(&def, &ripples, &error), &error);
        handle = new NativeHandle(nameof(SeawayRipples), ripples, sw_ripples_destroy);
        Side = (int)def.side;
    }

    public int Side { get; }

    /// <summary>Centres the window. Ripples stay where they are in the world.</summary>
    public void Scroll(double x, double z)
    {
        using var lease = handle.Write();
        sw_ripples_scroll(lease.Pointer, x, z);
    }

    /// <summary>Disturbs the field for a splash or a wake, and passes over other events.</summary>
    public void Feed(in SeawayEvent happened)
    {
        using var lease = handle.Write();
        sw_event raw = happened.raw with { detail = null };
        sw_ripples_feed(lease.Pointer, &raw, 1);
    }

    public void Step()
    {
        using var lease = handle.Write();
        sw_ripples_step(lease.Pointer);
    }

    /// <summary>Adds the ripples to samples that were taken at those columns for the present.</summary>
    public void AddTo(ReadOnlySpan<DoubleXZ> columns, Span<WaterSample> samples)
    {
        using var lease = handle.Read();
        fixed (DoubleXZ* from = columns)
        fixed (WaterSample* to = samples)
        {
            sw_ripples_add_to_present(lease.Pointer, (double*)from, SeawayWater.Count(columns, samples), to);
        }
    }

    /// <summary>Copies Side × Side heights, for a texture. Rows advance along z.</summary>
    public RippleWindow CopyTo(Span<float> heights)
    {
        if (heights.Length < Side * Side)
        {
            throw new ArgumentException($"the ripples need room for {Side * Side} heights", nameof(heights));
        }
        using var lease = handle.Read();
        sw_ripples_field field;
        sw_ripples_read(lease.Pointer, &field);
        for (int row = 0; row < Side; row++)
        {
            new ReadOnlySpan<float>(field.heights + (row * field.stride), Side).CopyTo(heights[(row * Side)..]);
        }
        return new RippleWindow(field.min, field.spacing, field.overflowed);
    }

    public void Dispose() => handle.Dispose();
}
