// These only carry numbers, in the layouts of the C arrays. Do the arithmetic in the engine's types.
using System.Numerics;
using static System.FormattableString;

namespace Seaway;

/// <summary>A position in metres. Doubles keep millimetres anywhere in a world.</summary>
public record struct Double3(double X, double Y, double Z)
{
    public static implicit operator Double3(Float3 v) => new(v.X, v.Y, v.Z);

    public static implicit operator Double3(Vector3 v) => new(v.X, v.Y, v.Z);

    public static explicit operator Float3(Double3 v) => new((float)v.X, (float)v.Y, (float)v.Z);

    public static explicit operator Vector3(Double3 v) => (Float3)v;

    public static Double3 operator +(Double3 a, Double3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

    public static Double3 operator -(Double3 a, Double3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

    /// <summary>The column that it lies in.</summary>
    public readonly DoubleXZ XZ => new(X, Z);

    public override readonly string ToString() => Invariant($"({X}, {Y}, {Z})");
}

/// <summary>A column of the world, or a level velocity.</summary>
public record struct DoubleXZ(double X, double Z)
{
    public override readonly string ToString() => Invariant($"({X}, {Z})");
}

/// <summary>A velocity, a spin, a force, a normal, or a point on a body.</summary>
public record struct Float3(float X, float Y, float Z)
{
    public static implicit operator Float3(Vector3 v) => new(v.X, v.Y, v.Z);

    public static implicit operator Vector3(Float3 v) => new(v.X, v.Y, v.Z);

    public override readonly string ToString() => Invariant($"({X}, {Y}, {Z})");
}

/// <summary>A rotation.</summary>
public record struct UnitQuaternion(float X, float Y, float Z, float W)
{
    public static UnitQuaternion Identity => new(0, 0, 0, 1);

    public static implicit operator UnitQuaternion(Quaternion q) => new(q.X, q.Y, q.Z, q.W);

    public static implicit operator Quaternion(UnitQuaternion q) => new(q.X, q.Y, q.Z, q.W);

    public override readonly string ToString() => Invariant($"({X}, {Y}, {Z}, {W})");
}

/// <summary>The path of a ray or a shot.</summary>
public record struct RaySegment(Double3 From, Double3 To);

/// <summary>One for each of two bodies, or a least and a greatest.</summary>
public record struct Pair<T>(T First, T Second)
    where T : unmanaged;
