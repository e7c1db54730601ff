using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Seaway;

/// <summary>
/// The game's own network. Its methods run inside calls of the client, Dispose included, and of
/// the client they may call only Receive and Lose. What they throw comes out of the next Update.
/// </summary>
public abstract class ClientTransport
{
    /// <summary>The most bytes that Send is given: 512 to 1,200.</summary>
    public virtual int MaxPacket => SW_MAX_PACKET;

    /// <summary>
    /// Sends a copy. Reliable packets must arrive whole, once and in order. Return false if there
    /// is no room or no connection now: a reliable packet is then offered again.
    /// </summary>
    public abstract bool Send(ReadOnlySpan<byte> packet, bool reliable);

    /// <summary>The session is over. While the connection stays open, it can join again.</summary>
    public virtual void Disconnected(SeawayStatus reason)
    {
    }
}

/// <summary>Lets C call a transport, and keeps exceptions from unwinding through C.</summary>
internal sealed unsafe class TransportHooks
{
    private static readonly SendHook SendDelegate = Send;
    private static readonly DisconnectHook DisconnectDelegate = Disconnect;

    private readonly ClientTransport transport;
    private ExceptionDispatchInfo? thrown;

    internal TransportHooks(ClientTransport transport) => this.transport = transport;

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate byte SendHook(IntPtr user, ulong peer, IntPtr bytes, nuint size, byte reliable);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void DisconnectHook(IntPtr user, ulong peer, SeawayStatus reason);

    /// <summary>Frees the <c>user</c> that Open gave, once C can call no more.</summary>
    internal static void Close(IntPtr user)
    {
        if (user != IntPtr.Zero)
        {
            GCHandle.FromIntPtr(user).Free();
        }
    }

    internal sw_transport_def Open()
    {
        sw_transport_def def;
        sw_transport_def_init(&def, (uint)sizeof(sw_transport_def));
        def.max_packet = (uint)Math.Max(transport.MaxPacket, 0);
        def.send = Marshal.GetFunctionPointerForDelegate(SendDelegate);
        def.disconnect = Marshal.GetFunctionPointerForDelegate(DisconnectDelegate);
        // Weak, so that a forgotten client is collected, and its finalizer calls no game code.
        def.user = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(this, GCHandleType.Weak));
        return def;
    }

    internal void Rethrow() => Interlocked.Exchange(ref thrown, null)?.Throw();

    [MonoPInvokeCallback(typeof(SendHook))]
    private static byte Send(IntPtr user, ulong peer, IntPtr bytes, nuint size, byte reliable)
    {
        var hooks = (TransportHooks?)GCHandle.FromIntPtr(user).Target;
        try
        {
            var packet = new ReadOnlySpan<byte>((void*)bytes, (int)size);
            return (byte)(hooks != null && hooks.transport.Send(packet, reliable != 0) ? 1 : 0);
        }
        catch (Exception exception)
        {
            hooks!.thrown ??= ExceptionDispatchInfo.Capture(exception);
            return 0;
        }
    }

    [MonoPInvokeCallback(typeof(DisconnectHook))]
    private static void Disconnect(IntPtr user, ulong peer, SeawayStatus reason)
    {
        var hooks = (TransportHooks?)GCHandle.FromIntPtr(user).Target;
        try
        {
            hooks?.transport.Disconnected(reason);
        }
        catch (Exception exception)
        {
            hooks!.thrown ??= ExceptionDispatchInfo.Capture(exception);
        }
    }
}
