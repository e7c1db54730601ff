using System.Buffers;

namespace Seaway;

/// <summary>The time that a query is for. The default is the server's latest tick.</summary>
public readonly struct QueryTime
{
    private readonly QueryWhen when;
    private readonly TickTime time;
    private readonly ulong ago;
    private readonly ulong player;
    private readonly float held;

    private QueryTime(QueryWhen when, TickTime time = default, ulong ago = 0, ulong player = 0, float held = 0)
    {
        this.when = when;
        this.time = time;
        this.ago = ago;
        this.player = player;
        this.held = held;
    }

    /// <summary>So many ticks before the latest.</summary>
    public static QueryTime Ago(ulong ticks, ushort fraction = 0) =>
        new(QueryWhen.Latest, new TickTime(0, fraction), ticks);

    public static QueryTime At(TickTime time) => new(QueryWhen.Time, time);

    /// <summary>What this client sees as it asks; or, for an admin, what a player does.</summary>
    public static QueryTime Seen(ulong player = 0) => new(QueryWhen.Seen, player: player);

    /// <summary>
    /// That time, if the player's latency can account for it, and the seconds for which the game
    /// has held the claim.
    /// </summary>
    public static QueryTime Claimed(TickTime time, ulong player = 0, float held = 0) =>
        new(QueryWhen.Claimed, time, player: player, held: held);

    internal unsafe sw_query Begin(QueryKind kind, string? name = null, ulong body = 0, bool details = false)
    {
        sw_query query;
        sw_query_init(&query, (uint)sizeof(sw_query), kind);
        query.when = when;
        query.time = time;
        query.ago = ago;
        query.player = player;
        query.held = held;
        query.name = new SeawayName(name);
        query.body = body;
        query.details = (byte)(details ? 1 : 0);
        return query;
    }
}

/// <summary>
/// Questions for the server. Each copies its items and returns the ticket of its reply. A
/// <c>water</c> is the name of the only one to answer for, <c>ignore</c> is a body to leave out,
/// and <c>details</c> gives each hit its LocalPoint. Those about bodies must be for a time within
/// the rewind window.
/// </summary>
public readonly struct ServerQueries
{
    private readonly SeawayClient client;

    internal ServerQueries(SeawayClient client) => this.client = client;

    /// <summary>As <see cref="SeawayWater.Heights"/>. The next six are also as there.</summary>
    public ulong Heights(ReadOnlySpan<DoubleXZ> columns, QueryTime when = default, string? water = null) =>
        client.Query(when.Begin(QueryKind.Heights, water), columns);

    public ulong Columns(ReadOnlySpan<DoubleXZ> columns, QueryTime when = default, string? water = null) =>
        client.Query(when.Begin(QueryKind.Columns, water), columns);

    public ulong Points(ReadOnlySpan<Double3> points, QueryTime when = default, string? water = null) =>
        client.Query(when.Begin(QueryKind.Points, water), points);

    public ulong Displace(ReadOnlySpan<DoubleXZ> columns, QueryTime when = default, string? water = null) =>
        client.Query(when.Begin(QueryKind.Displace, water), columns);

    public ulong Immersions(
        ReadOnlySpan<Double3> centres, float radius, float height, QueryTime when = default, string? water = null) =>
        client.Query(when.Begin(QueryKind.Immersions, water) with { radius = radius, height = height }, centres);

    public ulong WaveBounds(ReadOnlySpan<DoubleXZ> columns, QueryTime when = default, string? water = null) =>
        client.Query(when.Begin(QueryKind.WaveBounds, water), columns);

    public ulong Wind(QueryTime when = default) => Ask(when.Begin(QueryKind.Wind));

    /// <summary>Against the water and the terrain, at any time.</summary>
    public ulong WaterRays(ReadOnlySpan<RaySegment> rays, QueryTime when = default, string? water = null) =>
        client.Query(when.Begin(QueryKind.WaterRays, water), rays);

    /// <summary>Against bodies too.</summary>
    public ulong Rays(
        ReadOnlySpan<RaySegment> rays, QueryTime when = default, ulong ignore = 0, bool details = false) =>
        client.Query(when.Begin(QueryKind.Rays, null, ignore, details), rays);

    /// <summary>What a moving sphere touches first.</summary>
    public ulong Sweeps(
        ReadOnlySpan<RaySegment> paths, float radius, QueryTime when = default, ulong ignore = 0,
        bool details = false) =>
        client.Query(when.Begin(QueryKind.Sweeps, null, ignore, details) with { radius = radius }, paths);

    /// <summary>What held each point: an interior, a body, water, terrain or nothing.</summary>
    public ulong PointTests(
        ReadOnlySpan<Double3> points, QueryTime when = default, ulong ignore = 0, bool details = false) =>
        client.Query(when.Begin(QueryKind.PointTests, null, ignore, details), points);

    /// <summary>
    /// The bodies in a sphere; with a height, in a capsule along its own y; or in a box of those
    /// whole sides, which a radius then pads.
    /// </summary>
    public ulong Overlaps(
        Double3 at, float radius = 0, float height = 0, Float3 box = default, UnitQuaternion rotation = default,
        QueryTime when = default, ulong ignore = 0, bool details = false)
    {
        sw_query query = when.Begin(QueryKind.Overlaps, null, ignore, details);
        return Ask(query with { at = at, radius = radius, height = height, box = box, rotation = rotation });
    }

    /// <summary>Where those bodies were.</summary>
    public ulong Poses(ReadOnlySpan<ulong> bodies, QueryTime when = default)
    {
        double[] numbers = ArrayPool<double>.Shared.Rent(bodies.Length);
        try
        {
            for (int i = 0; i < bodies.Length; i++)
            {
                numbers[i] = bodies[i];
            }
            return client.Query<double>(when.Begin(QueryKind.Poses), numbers.AsSpan(0, bodies.Length));
        }
        finally
        {
            ArrayPool<double>.Shared.Return(numbers);
        }
    }

    /// <summary>Where all bodies were. Admins only.</summary>
    public ulong Bodies(QueryTime when = default) => Ask(when.Begin(QueryKind.Bodies));

    /// <summary>An inspection of one body.</summary>
    public ulong Body(ulong body, QueryTime when = default) => Ask(when.Begin(QueryKind.Body, null, body));

    /// <inheritdoc cref="Body(ulong, QueryTime)"/>
    public ulong Body(string name, QueryTime when = default) => Ask(when.Begin(QueryKind.Body, name));

    /// <summary>Every joint, or those of one body.</summary>
    public ulong Joints(ulong body = 0) => Ask(default(QueryTime).Begin(QueryKind.Joints, null, body));

    public ulong Status() => Ask(default(QueryTime).Begin(QueryKind.Status));

    /// <summary>Admins only.</summary>
    public ulong Clients() => Ask(default(QueryTime).Begin(QueryKind.Clients));

    private ulong Ask(sw_query query) => client.Query<double>(query, default);
}
