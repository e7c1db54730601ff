using System.Diagnostics;

namespace Seaway;

/// <summary>
/// A client of a Seaway server, for a frame loop. It starts no thread and never waits. Call it from
/// one thread at a time; only what just reads, such as the water, may run on several at once.
/// </summary>
public sealed unsafe partial class SeawayClient : IDisposable
{
    private const ulong NanosecondsInTick = 100; // of a TimeSpan

    private readonly NativeHandle handle;
    private readonly TransportHooks? hooks;
    private readonly Stopwatch clock = Stopwatch.StartNew();
    private readonly IntPtr replica;

    /// <inheritdoc cref="SeawayClient(ClientOptions)"/>
    public SeawayClient(string server, string? token = null)
        : this(new ClientOptions { Server = server, Token = token })
    {
    }

    /// <summary>
    /// Connecting starts at the first update. A host that is not a number is looked up here, which
    /// may wait.
    /// </summary>
    public SeawayClient(ClientOptions options)
    {
        _ = options ?? throw new ArgumentNullException(nameof(options));
        hooks = options.Transport == null ? null : new TransportHooks(options.Transport);
        handle = Create(options, hooks);
        replica = sw_client_replica(handle.DangerousGetHandle());
        Frame = new Lender(handle, "this is from before the client's last Update; ask for it again");
        replies = new Lender(handle, "a reply's answers last only until another is taken");
        messages = new Inbox(handle);
        feed = new Inbox(handle);
        World = new SeawayWorld(handle, this);
    }

    /// <summary>The server's content. Using it before the client has first joined throws.</summary>
    public SeawayWorld World { get; }

    /// <summary>The world's water, which is computed here and has the server's bits.</summary>
    public SeawayWater Water => World.Water;

    /// <summary>The state, role, round trip and progress of the download.</summary>
    public ConnectionInfo Connection
    {
        get
        {
            using var lease = handle.Read();
            ConnectionInfo connection;
            sw_client_connection(lease.Pointer, &connection);
            return connection;
        }
    }

    /// <summary>
    /// Whether all that it follows has arrived on this connection: the world, the bodies in view
    /// and their values.
    /// </summary>
    public bool IsReady
    {
        get
        {
            using var lease = handle.Read();
            return sw_client_values_ready(lease.Pointer)
                && (replica == IntPtr.Zero || sw_replica_ready(replica));
        }
    }

    /// <summary>The UDP socket, to sleep on; -1 with a transport. The client owns it.</summary>
    public IntPtr SocketHandle
    {
        get
        {
            using var lease = handle.Read();
            return (IntPtr)sw_client_socket(lease.Pointer);
        }
    }

    /// <summary>Lends what lasts until the next update.</summary>
    internal Lender Frame { get; }

    /// <summary>Receives, advances the bodies and sends. Call it once in each frame.</summary>
    /// <exception cref="SeawayException">The client was refused, or is lost for good.</exception>
    public void Update() => Update(clock.Elapsed);

    /// <summary>The same by the caller's clock, which must keep pace with the server's.</summary>
    public void Update(TimeSpan now)
    {
        if (now < TimeSpan.Zero || (ulong)now.Ticks > long.MaxValue / NanosecondsInTick)
        {
            throw new ArgumentOutOfRangeException(nameof(now), "give a time from 0 to 292 years");
        }
        using var lease = handle.Write();
        Frame.Recall();
        sw_error error;
        var status = sw_client_update(lease.Pointer, (ulong)now.Ticks * NanosecondsInTick, &error);
        hooks?.Rethrow();
        SeawayException.Check(status, &error);
    }

    /// <summary>Replaces the token for later reconnections. A closed client tries again.</summary>
    public void SetToken(string token)
    {
        using var lease = handle.Write();
        sw_error error;
        fixed (byte* text = Utf8.Require(token, default, nameof(token)))
        {
            SeawayException.Check(sw_client_set_token(lease.Pointer, text, &error), &error);
        }
    }

    /// <summary>For a transport: a packet has arrived. A disposed client passes over it.</summary>
    public void Receive(ReadOnlySpan<byte> packet)
    {
        if (handle.IsDisposed)
        {
            return;
        }
        using var lease = handle.WriteOrReenter();
        fixed (byte* bytes = packet)
        {
            sw_client_received(lease.Pointer, bytes, (nuint)packet.Length);
        }
    }

    /// <summary>For a transport: its connection has ended.</summary>
    public void Lose()
    {
        if (!handle.IsDisposed)
        {
            using var lease = handle.WriteOrReenter();
            sw_client_lost(lease.Pointer);
        }
    }

    /// <summary>
    /// Tells the server that it is leaving, and frees the client once no call of it is running.
    /// Later calls throw ObjectDisposedException.
    /// </summary>
    public void Dispose() => handle.Dispose();

    private static NativeHandle Create(ClientOptions options, TransportHooks? hooks)
    {
        sw_client_def def = options.ToNative();
        IntPtr client, user;
        fixed (byte* server = Utf8.Terminate(options.Server, default, nameof(options.Server)))
        fixed (byte* token = Utf8.Terminate(options.Token, default, nameof(options.Token)))
        {
            sw_transport_def transport = hooks?.Open() ?? default;
            user = (IntPtr)transport.user;
            def.server = server;
            def.token = token;
            def.transport = hooks == null ? null : &transport;
            sw_error error;
            SeawayStatus status = sw_client_create(&def, &client, &error);
            if (status != SeawayStatus.Ok)
            {
                TransportHooks.Close(user);
            }
            SeawayException.Check(status, &error);
        }
        return new NativeHandle(nameof(SeawayClient), client, pointer =>
        {
            sw_client_destroy(pointer);
            TransportHooks.Close(user);
            GC.KeepAlive(hooks);
        });
    }
}
