using System.Globalization;

namespace Seaway;

public partial struct TickTime : IEquatable<TickTime>, IComparable<TickTime>
{
    private const double Parts = ushort.MaxValue + 1;

    public TickTime(ulong tick, ushort fraction = 0)
    {
        Tick = tick;
        Fraction = fraction;
    }

    /// <summary>With the fraction. Divide by the tick rate for seconds.</summary>
    public readonly double TotalTicks => Tick + (Fraction / Parts);

    public static bool operator ==(TickTime left, TickTime right) => left.Equals(right);

    public static bool operator !=(TickTime left, TickTime right) => !left.Equals(right);

    public static bool operator <(TickTime left, TickTime right) => left.CompareTo(right) < 0;

    public static bool operator >(TickTime left, TickTime right) => left.CompareTo(right) > 0;

    public static bool operator <=(TickTime left, TickTime right) => left.CompareTo(right) <= 0;

    public static bool operator >=(TickTime left, TickTime right) => left.CompareTo(right) >= 0;

    public readonly int CompareTo(TickTime other) =>
        Tick != other.Tick ? Tick.CompareTo(other.Tick) : Fraction.CompareTo(other.Fraction);

    public readonly bool Equals(TickTime other) => CompareTo(other) == 0;

    public override readonly bool Equals(object? obj) => obj is TickTime other && Equals(other);

    public override readonly int GetHashCode() => HashCode.Combine(Tick, Fraction);

    public override readonly string ToString() => TotalTicks.ToString(CultureInfo.InvariantCulture);
}
