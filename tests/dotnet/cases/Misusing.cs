// Mistakes end in exceptions, and never in C reading what is not there.
using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using Seaway;
using static Check;

static class Misusing
{
    public static void ADisposedClientRefusesEverything()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        DrawnBody kept = client.Body(client.FindBody("bøye"));
        GameValue motto = client.GetValue(ValueHolder.World, "motto");
        var bodies = client.Bodies.GetEnumerator();
        LentList<double> heights = rig.Reply(client, client.Ask.Heights(new DoubleXZ[1])).Heights;
        client.Dispose();
        client.Dispose();
        foreach (Action use in new Action[]
        {
            client.Update, () => _ = client.RenderTime, () => client.Water.Height(0, 0),
            () => client.Send("hello"), () => client.TakeReplies().Any(), () => _ = motto.Text, () => _ = heights[0],
            () => bodies.MoveNext(), () => client.Steer(1, default), () => client.Ask.Status(),
            () => _ = client.World.TickRate,
        })
        {
            Throws<ObjectDisposedException>(use);
        }
        client.Receive(new byte[10]);
        client.Lose();
        That(kept.Name == "bøye" && motto.Name == "motto");

        var ripples = new SeawayRipples();
        ripples.Dispose();
        Throws<ObjectDisposedException>(ripples.Step);
    }

    public static void WhatWasLentExpires()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        client.Send("hello", "first");
        client.Send("hello", "second");
        ulong ticket = client.Ask.Wind();
        client.Ask.Wind();
        rig.Until(() => client.ValueChanges.Count > 0);

        SeawayEvent[] echoes = client.TakeMessages().ToArray();
        Equal(echoes[1].GetText(), "second");
        Throws<InvalidOperationException>(() => echoes[0].GetText(), "until another is taken");
        ServerReply[] replies = client.TakeReplies().ToArray();
        ServerReply first = replies.First(each => each.Ticket == ticket);
        Throws<InvalidOperationException>(() => _ = first.Wind, "another is taken");

        LentList<GameValue> changes = client.ValueChanges;
        GameValue motto = client.GetValue(ValueHolder.World, "motto");
        Throws<ArgumentOutOfRangeException>(() => _ = changes[changes.Count]);
        Throws<InvalidOperationException>(() => client.Bodies.All(_ => { rig.Frame(); return true; }), "last Update");
        Throws<InvalidOperationException>(() => _ = changes[0], "last Update");
        Throws<InvalidOperationException>(() => _ = motto.Text, "last Update");
    }

    public static void BadArgumentsAreNamed()
    {
        Refused(SeawayStatus.Invalid, () => new SeawayClient("127.0.0.1:0"), "port");
        Refused(SeawayStatus.Invalid, () => new SeawayClient(new ClientOptions { Timeout = TimeSpan.Zero }), "timeout");
        using var rig = new Rig();
        SeawayClient client = rig.Add();
        Refused(SeawayStatus.NotReady, () => client.Water.Height(0, 0), "IsReady");
        Refused(SeawayStatus.NotReady, () => client.Sweep(default));
        That(!client.Bodies.Any() && client.Events.Count == 0 && client.FindBody("launch") == 0);
        rig.Until(() => client.IsReady);

        Throws<ArgumentException>(() => client.Water.Heights(new DoubleXZ[3], new double[2]), "room for 2");
        Throws<ArgumentException>(() => client.Water.Raycast(new RaySegment[3], new RayHit[2]), "room for 2");
        Throws<ArgumentException>(() => client.Water.FillShader(1, default, new uint[9]), "room");
        Throws<ArgumentNullException>(() => client.FindBody(null));
        Throws<ArgumentException>(() => client.FindBody("launch\0x"), "null character");
        Throws<ArgumentException>(() => SeawayCommand.Spawn(new string('ø', 32), default), "63 bytes");
        Throws<ArgumentException>(() => SeawayCommand.Channels(1, new ChannelInput[33]), "32");
        Throws<ArgumentException>(() => SeawayCommand.RemoveValue(ValueHolder.World, null), "ClearValues");
        Throws<ArgumentException>(() => client.Command(default), "SeawayCommand");
        Throws<ArgumentOutOfRangeException>(() => _ = new BodyControls { Rudder = float.NaN }, "NaN");
        Throws<ArgumentOutOfRangeException>(() => _ = new BodyControls()[(ControlAxis)8]);
        Throws<ArgumentOutOfRangeException>(() => ChannelInput.Angle(double.PositiveInfinity));
        Throws<ArgumentOutOfRangeException>(() => client.Update(TimeSpan.FromSeconds(-1)));
        Refused(SeawayStatus.Invalid, () => client.Steer(0, default), "not a body's ID");
        Refused(SeawayStatus.Invalid, () => client.SetChannels(1, new ChannelInput[1]), "not steered");
        Refused(SeawayStatus.Limit, () => client.LookFrom(new Double3(double.NaN, 0, 0)));
        Refused(SeawayStatus.NotFound, () => client.World.Export(ContentKind.Sea, "gale"), "gale");
        Refused(SeawayStatus.Unsupported, () => WorldFile.Load(Rig.World), "cannot read world files");
        Equal(new BodyControls { Throttle = -1e30f }.Throttle, -1);
        That(new SeawayName(new string('x', 63)) == new string('x', 63) && new SeawayName("ab") != "a");
        Equal((SeawayStatus.NotFound.Identifier(), SeawayStatus.Ok.Describe()), ("not_found", "no error"));
        client.Water.Heights(default, default);

        SeawayClient bare = rig.Join(new ClientOptions { Follow = FollowMode.Water });
        Throws<InvalidOperationException>(() => bare.Bodies.Any(), "FollowMode.Bodies");
        Throws<InvalidOperationException>(() => bare.Water.Height(0, 0), "render time");
        Equal(bare.Water.Height(3, 4, client.RenderTime), client.Water.Height(3, 4));
    }

    public static void NamesStayRightWhenThereAreTooManyToRemember()
    {
        for (int i = 0; i < 40000; i++)
        {
            That(new SeawayName($"ø{i}").ToString() == $"ø{i}");
        }
        That(ReferenceEquals(new SeawayName("ø1").ToString(), new SeawayName("ø1").ToString()));
    }

    public static void TokensAdmitAndRefuse()
    {
        string path = Path.GetTempFileName();
        File.WriteAllText(path, string.Concat(Enumerable.Repeat("0f1e", 16)));
        byte[] key = JoinTokens.LoadKey(path);
        File.Delete(path);
        Refused(SeawayStatus.Io, () => JoinTokens.LoadKey(path), path);
        Same(key.Take(2), new byte[] { 0x0f, 0x1e });

        var expires = DateTimeOffset.FromUnixTimeSeconds(DateTimeOffset.UtcNow.ToUnixTimeSeconds() + 3600);
        var claims = new TokenClaims { Player = 7, Expires = expires, Steers = { 1 }, Sees = { 2, 3 } };
        claims.Match = "final";
        string elsewhere = JoinTokens.Make(key, claims);
        TokenClaims read = JoinTokens.Verify(key, elsewhere);
        Equal((read.Role, read.Player, read.Expires, read.Match), (ClientRole.Player, 7UL, expires, "final"));
        Same(read.Steers.Concat(read.Sees), new ulong[] { 1, 2, 3 });
        Refused(SeawayStatus.TokenExpired, () => JoinTokens.Verify(key, elsewhere, expires.AddDays(1)));
        Refused(SeawayStatus.TokenForged, () => JoinTokens.Verify(new byte[32], elsewhere));
        Throws<ArgumentException>(() => JoinTokens.Make(new byte[31], claims), "32 bytes");

        using var rig = new Rig(key);
        SeawayClient client = rig.Add(new ClientOptions { Token = elsewhere });
        Refused(SeawayStatus.WrongMatch, () => rig.Until(() => client.IsReady));
        Equal(client.Connection.State, JoinState.Closed);
        client.SetToken(JoinTokens.Make(key, new TokenClaims { Player = 7 }));
        rig.Until(() => client.IsReady);
        Equal((client.Connection.Role, client.Connection.Player), (ClientRole.Player, 7UL));
    }

    public static void ATransportMayThrowReenterAndDispose()
    {
        using var rig = new Rig();
        Rig.Link link = rig.NewLink();
        link.Limit = 100;
        Refused(SeawayStatus.Invalid, () => new SeawayClient(new ClientOptions { Transport = link }), "max_packet");
        link.Limit = 512;
        SeawayClient client = rig.Join(new ClientOptions { Transport = link });
        GC.Collect();
        rig.Reply(client, client.Send("large", new byte[5000])).ThrowIfRefused();
        That(link.Largest == 512 && link.Reliable > 0 && link.Unreliable > 0, link.Largest);
        Equal(client.SocketHandle, (IntPtr)(-1));

        link.OnSend = () => throw new IOException("the relay is down");
        Throws<IOException>(() => rig.Run(5), "the relay is down");
        link.OnSend = () => client.Update();
        Throws<InvalidOperationException>(() => rig.Run(5), "only Receive and Lose");

        link.OnSend = () =>
        {
            link.OnSend = null;
            client.Lose();
        };
        rig.Until(() => client.Connection.Joins == 2 && client.IsReady);
        Equal(client.Connection.LastLoss, SeawayStatus.TimedOut);

        // It is freed when that update returns, and the server hears of it.
        SeawayClient game = rig.Join();
        game.Subscribe(new[] { EventKind.Leave });
        rig.Run(0.2);
        link.OnSend = client.Dispose;
        Throws<ObjectDisposedException>(() => rig.Run(5));
        rig.Drop(client);
        rig.Run(0.2);
        Equal(game.TakeFeed().Single().Reason, SeawayStatus.Ok);
    }

    public static void ASecondThreadIsRefusedDuringAnUpdateAndMayReadBetweenThem()
    {
        using var rig = new Rig();
        Rig.Link link = rig.NewLink();
        SeawayClient client = rig.Join(new ClientOptions { Transport = link });
        Exception refusal = null;
        link.OnSend = () => refusal = OnThreads(1, () => client.Water.Height(0, 0));
        rig.Until(() => refusal != null);
        That(refusal is InvalidOperationException && refusal.Message.Contains("another thread"), refusal);
        link.OnSend = null;

        double height = client.Water.Height(1, 2);
        Equal(OnThreads(4, () => That(Enumerable.Range(0, 5000).All(_ => client.Water.Height(1, 2) == height))), null);
        rig.Run(0.1);

        // Disposing waits for no one, and frees nothing that is being read.
        int turn = 0;
        var columns = new DoubleXZ[20000];
        Exception ended = OnThreads(3, () =>
        {
            for (var heights = new double[columns.Length]; ; client.Water.Heights(columns, heights))
            {
                if (Interlocked.Increment(ref turn) == 10)
                {
                    client.Dispose();
                }
            }
        });
        That(ended is ObjectDisposedException, ended);
    }

    public static void AForgottenClientIsFreedWithoutCallingTheGame()
    {
        using var rig = new Rig();
        Rig.Link link = rig.NewLink();
        // On another thread, whose stack then holds no stale reference to them.
        WeakReference linked = null;
        string socket = null;
        Equal(OnThreads(1, () => (linked, socket) = Forget(link)), null);
        That(File.Exists(socket));
        int sent = link.Reliable + link.Unreliable;
        for (int i = 0; i < 100 && (File.Exists(socket) || linked.IsAlive); i++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        That(!File.Exists(socket) && !linked.IsAlive);
        That(sent > 0 && link.Reliable + link.Unreliable == sent && link.Ended == null);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static (WeakReference, string) Forget(Rig.Link link)
    {
        var linked = new SeawayClient(new ClientOptions { Transport = link });
        linked.Update();
        // It is never updated, so it sends nothing.
        var plain = new SeawayClient("127.0.0.1:1");
        return (new WeakReference(linked), $"/proc/self/fd/{plain.SocketHandle}");
    }

    static Exception OnThreads(int count, Action action)
    {
        Exception thrown = null;
        Thread[] threads = Enumerable.Range(0, count).Select(_ => new Thread(() =>
        {
            try
            {
                action();
            }
            catch (Exception exception)
            {
                thrown = exception;
            }
        })).ToArray();
        Array.ForEach(threads, thread => thread.Start());
        Array.ForEach(threads, thread => thread.Join());
        return thrown;
    }
}
