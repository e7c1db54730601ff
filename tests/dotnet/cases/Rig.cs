// A server and its clients. It is the daemon at $SERVER in real time, if that is set. Otherwise it is
// host.c in this process, on a virtual clock.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using Seaway;

sealed unsafe class Rig : IDisposable
{
    public static readonly string Daemon = Environment.GetEnvironmentVariable("SERVER");
    public static readonly string World = Environment.GetEnvironmentVariable("WORLD");

    const int MostFrames = 6000;

    readonly List<SeawayClient> clients = new List<SeawayClient>();
    readonly List<Link> links = new List<Link>();
    readonly SendHook send;
    readonly IntPtr server;

    public Rig(byte[] key = null)
    {
        send = (user, peer, bytes, size, reliable) =>
        {
            links[(int)peer].Client?.Receive(new ReadOnlySpan<byte>((void*)bytes, (int)size));
            return 1;
        };
        server = Daemon == null ? host_start(World, key, send) : IntPtr.Zero;
        Check.That(Daemon != null || server != IntPtr.Zero, "the server did not start");
    }

    delegate byte SendHook(IntPtr user, ulong peer, IntPtr bytes, UIntPtr size, byte reliable);

    public TimeSpan Now { get; private set; }

    /// Runs after each frame.
    public Action Watch { get; set; }

    public Link NewLink(ulong player = 0)
    {
        var link = new Link { Server = server, Peer = (ulong)links.Count };
        links.Add(link);
        ClientRole role = player == 0 ? ClientRole.Admin : ClientRole.Player;
        Check.Equal(sw_server_connected(server, link.Peer, role, player, IntPtr.Zero), 0);
        return link;
    }

    public SeawayClient Add(ClientOptions options = null)
    {
        options ??= new ClientOptions();
        options.Server = Daemon;
        options.Timeout = Daemon == null ? options.Timeout : TimeSpan.FromMinutes(1);
        options.Transport ??= Daemon == null ? NewLink(options.Player) : null;
        var client = new SeawayClient(options);
        if (options.Transport is Link link)
        {
            link.Client = client;
        }
        clients.Add(client);
        return client;
    }

    public SeawayClient Join(ClientOptions options = null)
    {
        SeawayClient client = Add(options);
        Until(() => client.IsReady);
        return client;
    }

    public SeawayClient JoinAs(ulong player) => Join(new ClientOptions { Role = ClientRole.Player, Player = player });

    public void Drop(SeawayClient client)
    {
        clients.Remove(client);
        client.Dispose();
    }

    public void Frame()
    {
        Now += TimeSpan.FromTicks(TimeSpan.TicksPerSecond / 60);
        if (Daemon == null)
        {
            Check.That(sw_server_update(server, (ulong)Now.Ticks * 100, IntPtr.Zero) == 0);
        }
        else
        {
            Thread.Sleep(16);
        }
        foreach (SeawayClient client in clients)
        {
            if (Daemon == null)
            {
                client.Update(Now);
            }
            else
            {
                client.Update();
            }
        }
        Watch?.Invoke();
    }

    public void Until(Func<bool> done, [CallerLineNumber] int line = 0)
    {
        for (int frame = 0; !done(); frame++)
        {
            Check.That(frame < MostFrames, "it never came about", line);
            Frame();
        }
    }

    /// Until the first client has drawn so many more seconds.
    public void Run(double seconds)
    {
        double end = clients[0].RenderTime.TotalTicks + (seconds * clients[0].World.TickRate);
        Until(() => clients[0].RenderTime.TotalTicks >= end);
    }

    public ServerReply Reply(SeawayClient client, ulong ticket)
    {
        ServerReply reply = default;
        Until(() => (reply = client.TakeReplies().FirstOrDefault(each => each.Ticket == ticket)).Ticket != 0);
        return reply;
    }

    public ServerReply Do(SeawayClient client, SeawayCommand command)
    {
        ServerReply reply = Reply(client, client.Command(command));
        reply.ThrowIfRefused();
        return reply;
    }

    public BodyInspection Inspect(SeawayClient client, ulong body) =>
        Reply(client, client.Ask.Body(body)).GetInspection();

    public void Dispose()
    {
        clients.ForEach(client => client.Dispose());
        if (Daemon == null)
        {
            sw_server_destroy(server, IntPtr.Zero);
        }
        GC.KeepAlive(send);
    }

    [DllImport("host")] static extern IntPtr host_start(string world, byte[] key, SendHook send);
    [DllImport("host")] static extern int sw_server_destroy(IntPtr server, IntPtr error);
    [DllImport("host")] static extern int sw_server_update(IntPtr server, ulong now, IntPtr error);
    [DllImport("host")] static extern void sw_server_received(IntPtr server, ulong peer, byte* bytes, UIntPtr size);
    [DllImport("host")]
    static extern int sw_server_connected(IntPtr server, ulong peer, ClientRole role, ulong player, IntPtr error);

    public sealed class Link : ClientTransport
    {
        public IntPtr Server;
        public ulong Peer;
        public SeawayClient Client;
        public Action OnSend;
        public int Limit = 1200, Largest, Reliable, Unreliable;
        public SeawayStatus? Ended;

        public override int MaxPacket => Limit;

        public override bool Send(ReadOnlySpan<byte> packet, bool reliable)
        {
            OnSend?.Invoke();
            Largest = Math.Max(Largest, packet.Length);
            (reliable ? ref Reliable : ref Unreliable)++;
            fixed (byte* bytes = packet)
            {
                sw_server_received(Server, Peer, bytes, (UIntPtr)packet.Length);
            }
            return true;
        }

        public override void Disconnected(SeawayStatus reason) => Ended = reason;
    }
}

static class Shortcuts
{
    public static DrawnBody Body(this SeawayClient client, ulong id)
    {
        Check.That(client.TryGetBody(id, out DrawnBody body), "the body is not in view");
        return body;
    }
}
