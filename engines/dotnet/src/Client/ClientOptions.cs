namespace Seaway;

/// <summary>How to join. A client copies these as it is made.</summary>
public sealed class ClientOptions
{
    /// <summary>The native library's defaults.</summary>
    public unsafe ClientOptions()
    {
        sw_client_def def;
        sw_client_def_init(&def, (uint)sizeof(sw_client_def));
        Server = Utf8.Remember(def.server)!;
        Follow = def.follow;
        Role = def.role;
        Timeout = TimeSpan.FromMilliseconds(def.timeout_ms);
        Reconnect = def.reconnect != 0;
    }

    /// <summary>"HOST:PORT", IPv4; "127.0.0.1:7447" by default.</summary>
    public string Server { get; set; }

    /// <summary>Null for a server without a key.</summary>
    public string? Token { get; set; }

    /// <summary>Bodies, by default.</summary>
    public FollowMode Follow { get; set; }

    /// <summary>The highest that it wants; admin by default. It gets what it is allowed.</summary>
    public ClientRole Role { get; set; }

    /// <summary>Believed only from loopback, by a server without a key.</summary>
    public ulong Player { get; set; }

    /// <summary>Of silence, after which the connection counts as lost; 5 s, and at least 2.</summary>
    public TimeSpan Timeout { get; set; }

    /// <summary>Once it has joined, keep trying to join again after a loss; true.</summary>
    public bool Reconnect { get; set; }

    /// <summary>Take snapshots of poses, and predict nothing.</summary>
    public bool Plain { get; set; }

    /// <summary>Of interest, in metres; 0 is the server's default.</summary>
    public double Radius { get; set; }

    /// <summary>For snapshots, in bits a second; 0 is the server's default.</summary>
    public uint Budget { get; set; }

    /// <summary>Bodies that this client steps itself; 0 is any number.</summary>
    public uint MaxPredicted { get; set; }

    public ValueScope Values { get; set; }

    /// <summary>The game's own network, in place of <see cref="Server"/>.</summary>
    public ClientTransport? Transport { get; set; }

    /// <summary>All but the pointers.</summary>
    internal unsafe sw_client_def ToNative()
    {
        sw_client_def def;
        sw_client_def_init(&def, (uint)sizeof(sw_client_def));
        def.follow = Follow;
        def.role = Role;
        def.player = Player;
        def.timeout_ms = (uint)Math.Clamp(Timeout.TotalMilliseconds, 0, uint.MaxValue);
        def.reconnect = (byte)(Reconnect ? 1 : 0);
        def.plain = (byte)(Plain ? 1 : 0);
        def.radius = Radius;
        def.budget = Budget;
        def.max_predicted = MaxPredicted;
        def.values = Values;
        return def;
    }
}
