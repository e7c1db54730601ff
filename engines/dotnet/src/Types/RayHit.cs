using static System.FormattableString;

namespace Seaway;

/// <summary>What a ray, a sweep, a point test or an overlap met. It may be kept.</summary>
public struct RayHit
{
    internal sw_hit raw;

    internal unsafe RayHit(sw_hit* from)
    {
        raw = *from;
        LocalPoint = from->detail == null ? null : Sized.Copy(from->detail).local_point;
    }

    public readonly HitKind Kind => raw.kind;

    public readonly ulong Body => raw.body;

    public readonly uint Water => raw.water;

    public readonly Double3 Position => raw.position;

    public readonly Float3 Normal => raw.normal;

    public readonly double Distance => raw.distance;

    public readonly SampleFlags Flags => (SampleFlags)raw.flags;

    /// <summary>The position in the body's frame, if a query asked for details.</summary>
    public Double3? LocalPoint { get; internal set; }

    public override readonly string ToString() =>
        Invariant($"RayHit {{ Kind = {Kind}, Body = {Body}, Position = {Position}, Distance = {Distance} }}");
}
