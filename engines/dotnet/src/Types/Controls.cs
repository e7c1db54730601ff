using static System.FormattableString;

namespace Seaway;

// Each axis is given and read from -1 to 1, and kept in steps of 1/127.
public unsafe partial struct BodyControls
{
    public float Throttle
    {
        readonly get => this[ControlAxis.Throttle];
        set => this[ControlAxis.Throttle] = value;
    }

    /// <summary>Positive turns the bow to starboard.</summary>
    public float Rudder
    {
        readonly get => this[ControlAxis.Rudder];
        set => this[ControlAxis.Rudder] = value;
    }

    /// <summary>0 hauls the sails in, and 1 lets them out.</summary>
    public float Sheet
    {
        readonly get => this[ControlAxis.Sheet];
        set => this[ControlAxis.Sheet] = value;
    }

    /// <summary>A person's wish, in the world's axes or its carrier's.</summary>
    public Float3 Move
    {
        readonly get =>
            new(this[ControlAxis.MoveX], this[ControlAxis.MoveY], this[ControlAxis.MoveZ]);
        set => (this[ControlAxis.MoveX], this[ControlAxis.MoveY], this[ControlAxis.MoveZ]) = value;
    }

    /// <summary>From -1 to 1, in steps of 1/127. More is clamped.</summary>
    public float this[ControlAxis axis]
    {
        readonly get => axes[Index(axis)] / (float)SW_AXIS_FULL;
        set => axes[Index(axis)] = (sbyte)ChannelInput.Steps(value, SW_AXIS_FULL);
    }

    public override readonly string ToString() =>
        Invariant($"BodyControls {{ Throttle = {Throttle}, Rudder = {Rudder}, Sheet = {Sheet}, Move = {Move} }}");

    private static int Index(ControlAxis axis) =>
        (uint)axis < SW_AXIS_COUNT ? (int)axis : throw new ArgumentOutOfRangeException(nameof(axis));
}

/// <summary>What to set one of a body's channels to, as its 16 bits.</summary>
public readonly struct ChannelInput
{
    /// <summary>For bits that were read, and for a button's count in a command.</summary>
    public ChannelInput(int value) => Value = value;

    /// <summary>Leaves the channel as it is.</summary>
    public static ChannelInput Keep => new(SW_CHANNEL_KEEP);

    public int Value { get; }

    /// <summary>From -1 to 1. More is clamped.</summary>
    public static ChannelInput Axis(float value) => new(Steps(value, SW_CHANNEL_FULL));

    /// <summary>Any number of degrees. It wraps.</summary>
    public static ChannelInput Angle(double degrees) => double.IsFinite(degrees)
        ? new(unchecked((short)(int)Math.Round(degrees % 360 / 360 * SW_CHANNEL_TURN)))
        : throw new ArgumentOutOfRangeException(nameof(degrees), "an angle must be finite");

    /// <summary>For <see cref="SeawayClient.SetChannels"/>, which counts the presses.</summary>
    public static ChannelInput Button(bool down) => new(down ? 1 : 0);

    internal static int Steps(float value, int full) => float.IsNaN(value)
        ? throw new ArgumentOutOfRangeException(nameof(value), "an axis cannot be NaN")
        : (int)Math.Round(Math.Clamp(value, -1.0, 1.0) * full, MidpointRounding.AwayFromZero);
}

public partial struct BodyChannel
{
    /// <summary>An axis, from -1 to 1.</summary>
    public readonly float Axis => Value / (float)SW_CHANNEL_FULL;

    /// <summary>An angle, from -180 to 180.</summary>
    public readonly float Degrees => Value * (360f / SW_CHANNEL_TURN);

    /// <summary>Whether a button is down.</summary>
    public readonly bool IsDown => (Value & 1) != 0;

    /// <summary>How often a button was pressed since it had that <see cref="Value"/>.</summary>
    public readonly int PressesSince(int before) => (((Value + 1) / 2) - ((before + 1) / 2)) & 0x7FFF;
}
