namespace Seaway;

// What is drawn, and steering it. All of this needs FollowMode.Bodies.
public sealed unsafe partial class SeawayClient
{
    /// <summary>The moment that bodies are posed for. Draw the water at it too.</summary>
    public TickTime RenderTime
    {
        get
        {
            using var lease = handle.Read();
            return sw_replica_render_time(Replica);
        }
    }

    /// <summary>The estimate of the server's clock now.</summary>
    public TickTime ServerTime
    {
        get
        {
            using var lease = handle.Read();
            return sw_replica_server_time(Replica);
        }
    }

    /// <summary>The bodies in view.</summary>
    public ClientSequence<DrawnBody> Bodies => new(this, NextBody);

    /// <summary>The joints whose bodies are in view.</summary>
    public ClientSequence<DrawnJoint> Joints => new(this, NextJoint);

    /// <summary>The events that the render time passed in the last update.</summary>
    public LentList<SeawayEvent> Events
    {
        get
        {
            using var lease = handle.Read();
            nuint count;
            sw_event* events = sw_replica_events(Replica, &count);
            return new(Frame.Lend(), events, count,
                static (items, index, _) => new SeawayEvent((sw_event*)items + index));
        }
    }

    /// <summary>The bodies that this client was given to steer.</summary>
    public LentList<ulong> Steerable
    {
        get
        {
            using var lease = handle.Read();
            nuint count;
            ulong* bodies = sw_client_steerable(lease.Pointer, &count);
            return new(Frame.Lend(), bodies, count, static (items, index, _) => ((ulong*)items)[index]);
        }
    }

    public ReplicaStatistics Statistics
    {
        get
        {
            using var lease = handle.Read();
            ReplicaStatistics statistics;
            sw_replica_statistics(Replica, &statistics);
            return statistics;
        }
    }

    private IntPtr Replica => replica != IntPtr.Zero
        ? replica
        : throw new InvalidOperationException(
            "this client has no bodies and no render time; make it with FollowMode.Bodies");

    /// <summary>False if the body is not in view.</summary>
    public bool TryGetBody(ulong id, out DrawnBody body)
    {
        using var lease = handle.Read();
        sw_drawn_body drawn;
        bool found = sw_replica_body(Replica, id, &drawn);
        body = found ? new DrawnBody(&drawn) : default;
        return found;
    }

    /// <summary>Fills <paramref name="detail"/>, or empties it if the body is not in view.</summary>
    public bool TryGetDetail(ulong id, BodyDetail detail)
    {
        _ = detail ?? throw new ArgumentNullException(nameof(detail));
        using var lease = handle.Read();
        detail.raw = default;
        sw_drawn_body drawn;
        if (!sw_replica_body(Replica, id, &drawn))
        {
            return false;
        }
        sw_error error;
        fixed (sw_body_detail* raw = &detail.raw)
        {
            uint size = (uint)sizeof(sw_body_detail);
            SeawayException.Check(sw_replica_body_detail(Replica, &drawn.body, raw, size, &error), &error);
        }
        return true;
    }

    /// <summary>The first body in view of that name, or 0.</summary>
    public ulong FindBody(string name)
    {
        using var lease = handle.Read();
        fixed (byte* text = Utf8.Name(name, stackalloc byte[Utf8.Room]))
        {
            return sw_replica_find_body(Replica, text);
        }
    }

    /// <summary>Sets the centre of interest, which is otherwise what it steers.</summary>
    public void LookFrom(Double3 position)
    {
        using var lease = handle.Write();
        sw_error error;
        SeawayException.Check(sw_replica_look_from(Replica, (double*)&position, &error), &error);
    }

    /// <summary>Holds a body's controls until the next call. A client steers up to 8.</summary>
    public void Steer(ulong body, BodyControls controls) => Steer(body, &controls);

    /// <summary>Centres a steered body's controls, releases its buttons and lets go of it.</summary>
    public void LetGo(ulong body) => Steer(body, null);

    /// <summary>
    /// Holds the first channels of a steered body, in its model's order, until the next call. Each
    /// press of a button counts, also one that is released before the next update.
    /// </summary>
    public void SetChannels(ulong body, ReadOnlySpan<ChannelInput> channels)
    {
        using var lease = handle.Write();
        sw_error error;
        fixed (ChannelInput* values = channels)
        {
            SeawayException.Check(
                sw_replica_set_channels(Replica, body, (int*)values, (uint)channels.Length, &error), &error);
        }
    }

    /// <summary>
    /// The first thing that a shot meets, of the drawn bodies, the water and the terrain. With no
    /// radius it is a ray.
    /// </summary>
    public RayHit Sweep(RaySegment shot, float radius = 0, ulong ignore = 0)
    {
        using var lease = handle.Write();
        sw_hit hit;
        sw_error error;
        var ends = (double*)&shot;
        SeawayException.Check(sw_replica_sweep(Replica, ends, ends + 3, radius, ignore, &hit, &error), &error);
        return new RayHit(&hit);
    }

    /// <summary>
    /// The shot to send, and the body for it to leave out, so that a rewind query at the render
    /// time meets what <see cref="Sweep"/> does.
    /// </summary>
    public (RaySegment Shot, ulong Ignore) Aim(RaySegment shot, float radius = 0, ulong ignore = 0)
    {
        using var lease = handle.Write();
        sw_error error;
        var ends = (double*)&shot;
        SeawayException.Check(sw_replica_aim(Replica, ends, ends + 3, radius, &ignore, &error), &error);
        return (shot, ignore);
    }

    private static bool NextBody(SeawayClient client, ref Walk walk, out DrawnBody body)
    {
        using var lease = walk.Frame.Read();
        nuint cursor = walk.Cursor;
        sw_drawn_body drawn;
        bool found = sw_replica_next_body(client.Replica, &cursor, &drawn);
        walk.Cursor = cursor;
        body = found ? new DrawnBody(&drawn) : default;
        return found;
    }

    private static bool NextJoint(SeawayClient client, ref Walk walk, out DrawnJoint joint)
    {
        using var lease = walk.Frame.Read();
        nuint cursor = walk.Cursor;
        DrawnJoint drawn = default;
        bool found = sw_replica_next_joint(client.Replica, &cursor, &drawn);
        walk.Cursor = cursor;
        joint = drawn;
        return found;
    }

    private void Steer(ulong body, BodyControls* controls)
    {
        using var lease = handle.Write();
        sw_error error;
        SeawayException.Check(sw_replica_steer(Replica, body, controls, &error), &error);
    }
}
