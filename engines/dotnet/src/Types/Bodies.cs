using System.Runtime.InteropServices;
using static System.FormattableString;

namespace Seaway;

/// <summary>A body as it is to be drawn in one frame. It is a copy, and may be kept.</summary>
public struct DrawnBody
{
    internal sw_drawn_body raw;

    internal unsafe DrawnBody(sw_drawn_body* from)
    {
        raw = *from;
        Name = new SeawayName(from->body.name);
    }

    public readonly ulong Id => raw.body.id;

    /// <summary>Empty if it has none.</summary>
    public SeawayName Name { get; }

    /// <summary>For <see cref="SeawayWorld.ModelName"/>. An edited model has another.</summary>
    public readonly ulong Model => raw.body.state.Model;

    /// <summary>Where to draw the model's origin.</summary>
    public readonly Double3 Position => raw.position;

    public readonly UnitQuaternion Rotation => raw.rotation;

    /// <summary>Of the centre of mass.</summary>
    public readonly Float3 Velocity => raw.body.state.Velocity;

    /// <summary>In rad/s about the world's axes.</summary>
    public readonly Float3 Spin => raw.body.state.Spin;

    public readonly DrawnFlags Flags => (DrawnFlags)raw.flags;

    /// <summary>It appeared or jumped in the last update.</summary>
    public readonly bool Teleported => (Flags & DrawnFlags.Teleported) != 0;

    /// <summary>At <see cref="Tick"/>, with no smoothing.</summary>
    public readonly BodyState State => raw.body.state;

    public readonly Flotation Flotation => raw.body.flotation;

    /// <summary>The render time, rounded up; later for a steered body.</summary>
    public readonly ulong Tick => raw.tick;

    public override readonly string ToString() =>
        Invariant($"DrawnBody {{ Id = {Id}, Name = {Name}, Position = {Position}, Velocity = {Velocity} }}");
}

/// <summary>A body's floodwater, channels and gear. Make one, and have it filled again.</summary>
public sealed class BodyDetail
{
    internal sw_body_detail raw;

    /// <summary>The kg in all its interiors, ballast included.</summary>
    public double Floodwater => raw.floodwater;

    public ReadOnlySpan<InteriorWater> Interiors => First(ref raw.interiors.item0, raw.interior_count);

    public ReadOnlySpan<HullHole> Holes => First(ref raw.holes.item0, raw.hole_count);

    public ReadOnlySpan<BodyChannel> Channels => First(ref raw.channels.item0, raw.channel_count);

    /// <summary>What each propeller has spooled to; empty if none spools.</summary>
    public unsafe ReadOnlySpan<float> Throttles => First(ref raw.throttles[0], raw.throttle_count);

    /// <summary>The share of each sail that is set; empty if none has a hoist.</summary>
    public unsafe ReadOnlySpan<float> Sails => First(ref raw.sails[0], raw.sail_count);

    /// <summary>In degrees; empty if no part has a <c>steer_time</c>.</summary>
    public unsafe ReadOnlySpan<float> PropellerAngles =>
        First(ref raw.propeller_angles[0], raw.propeller_angle_count);

    /// <inheritdoc cref="PropellerAngles"/>
    public unsafe ReadOnlySpan<float> FoilAngles => First(ref raw.foil_angles[0], raw.foil_angle_count);

    public Footing Footing => raw.footing;

    /// <summary>The moving body that a person stands on, climbs or has jumped from; or 0.</summary>
    public ulong Deck => raw.deck;

    /// <summary>The index of the channel of that name, or -1.</summary>
    public int FindChannel(string name)
    {
        for (int i = 0; i < Channels.Length; i++)
        {
            if (Channels[i].Name == name)
            {
                return i;
            }
        }
        return -1;
    }

    private static ReadOnlySpan<T> First<T>(ref T item, uint count) =>
        MemoryMarshal.CreateReadOnlySpan(ref item, (int)count);
}

/// <summary>All that the server knows of a body.</summary>
public sealed class BodyInspection
{
    internal sw_inspection raw;

    internal unsafe BodyInspection(sw_inspection* from)
    {
        raw = *from;
        Detail.raw = Sized.Copy(from->detail);
    }

    public ulong Id => raw.id;

    public SeawayName Name => raw.name;

    public SeawayName Model => raw.model;

    public BodyState State => raw.state;

    public Flotation Flotation => raw.flotation;

    public BodyAuthority Authority => raw.authority;

    /// <summary>Of the step that it is about to take.</summary>
    public ReadOnlySpan<NamedForce> Forces =>
        MemoryMarshal.CreateReadOnlySpan(ref raw.forces.item0, (int)raw.force_count);

    /// <summary>It is for a past time, of which only the pose and velocity are known.</summary>
    public bool PoseOnly => raw.pose_only != 0;

    public BodyDetail Detail { get; } = new();
}

public unsafe partial struct NamedForce
{
    /// <summary>Such as "pressure".</summary>
    public readonly SeawayName Name
    {
        get
        {
            fixed (byte* text = kind)
            {
                return new SeawayName(text);
            }
        }
    }

    public override readonly string ToString() =>
        Invariant($"NamedForce {{ Name = {Name}, Force = {Force}, Torque = {Torque} }}");
}

public partial struct WaterSample
{
    /// <summary>The point is in the water.</summary>
    public readonly bool IsWet => (Flags & SampleFlags.Wet) != 0;
}
