// What a game does. These run against the daemon too.
using System;
using System.Linq;
using Seaway;
using static Check;

static class Playing
{
    public static void APlayerSteersAndHearsOfValuesEventsAndMessages()
    {
        using var rig = new Rig();
        SeawayClient admin = rig.Join(), player = rig.JoinAs(7);
        Equal((player.Connection.State, player.Connection.Role), (JoinState.Joined, ClientRole.Player));
        Equal(player.Connection.Player, 7UL);
        ulong boat = player.FindBody("launch");
        rig.Reply(admin, admin.Grant(7, boat)).ThrowIfRefused();
        rig.Until(() => player.Steerable.Count > 0);
        Same(player.Steerable, new[] { boat });
        Equal(player.GetValue(ValueHolder.Body(boat), "health").Number, 100);

        bool wake = false, hurt = false;
        string echo = null;
        rig.Watch = () =>
        {
            wake |= player.Events.Any(each => each.Kind == EventKind.Wake && each.Body == boat);
            hurt |= player.ValueChanges.Any(each => each.Name == "health" && each.Number == 70);
            echo ??= player.TakeMessages().Where(each => each.Name == "echo").Select(each => each.GetText())
                .FirstOrDefault();
        };
        player.Steer(boat, new BodyControls { Throttle = 1, Rudder = 0.5f });
        player.Send("hello", "ahøy ⛵");
        // As another client sees it: ahead, and turned to starboard.
        rig.Until(() => wake && hurt && echo != null && admin.Body(boat).Position.X > 12
            && admin.Body(boat).Rotation.Y < -0.05);
        Equal(echo, "ahøy ⛵");
        That(player.Body(boat).Flags.HasFlag(DrawnFlags.Steered));
        Equal(admin.Body(boat).State.Controls.Rudder, 64 / 127f);

        player.LetGo(boat);
        rig.Until(() => admin.Body(boat).State.Controls.Throttle == 0);
    }

    public static void AFrameAllocatesNothing()
    {
        using var rig = new Rig();
        var game = new Game(rig.Join());
        game.Client.Send("flow");
        rig.Watch = game.Frame;
        rig.Until(() => game.Least >= 3);

        Array.Clear(game.Counts, 0, game.Counts.Length);
        int enough = Rig.Daemon == null ? 50 : 5;
        Func<bool> done = () => game.Least >= enough;
        long before = GC.GetAllocatedBytesForCurrentThread();
        rig.Until(done);
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);

        // The measure sees a single small object.
        before = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new object());
        That(GC.GetAllocatedBytesForCurrentThread() > before);
    }

    /// Uses all that a frame might, and counts each thing that flows.
    sealed class Game
    {
        public readonly SeawayClient Client;
        public readonly int[] Counts = new int[(int)Seen.Kinds];

        readonly SeawayRipples ripples = new SeawayRipples(side: 33, spacing: 2);
        readonly BodyDetail detail = new BodyDetail();
        readonly uint[] uniforms = new uint[SeawayWater.ShaderLength];
        readonly float[] field = new float[33 * 33];
        readonly char[] text = new char[100];
        readonly ulong boat;
        int frame;

        public Game(SeawayClient client)
        {
            Client = client;
            boat = client.FindBody("launch");
            client.Subscribe();
        }

        enum Seen { NewBody, Joint, Splash, Contact, Number, Text, Message, Feed, Reply, Height, Hit, Pose, Kinds }

        public int Least
        {
            get
            {
                int least = int.MaxValue;
                foreach (int count in Counts)
                {
                    least = Math.Min(least, count);
                }
                return least;
            }
        }

        public void Frame()
        {
            frame++;
            if (Client.IsReady && Client.Connection.Joins > 0 && Client.Statistics.Bodies > 0)
            {
                Draw();
                Listen();
                Act();
            }
        }

        void Count(Seen what, bool seen = true) => Counts[(int)what] += seen ? 1 : 0;

        void Draw()
        {
            foreach (DrawnBody drawn in Client.Bodies)
            {
                DrawnBody body = LeftHanded.Convert(drawn);
                // Each of these has a name that was never seen before.
                Count(Seen.NewBody, body.Teleported && body.Name != "launch"
                    && Client.World.ModelName(body.Model) == "crate" && Client.World.ModelArtwork(body.Model) == null);
                Client.Water.Height(drawn.Position.X, drawn.Position.Z);
                Client.TryGetDetail(body.Id, detail);
                detail.FindChannel("fire");
            }
            foreach (DrawnJoint joint in Client.Joints)
            {
                Count(Seen.Joint, LeftHanded.Convert(joint).Length > 0);
            }
            Client.Water.FillShader(Client.Water.Find("ocean"), default, uniforms);
            Client.Water.Point(new Double3(0, -1, 0));
            Client.Water.Wind();
            ripples.Scroll(50, 60);
            ripples.Step();
            ripples.CopyTo(field);
        }

        void Listen()
        {
            foreach (SeawayEvent happened in Client.Events)
            {
                ripples.Feed(happened);
                Count(Seen.Splash, happened.Kind == EventKind.Splash);
                Count(Seen.Contact, happened.Kind == EventKind.Contact && LeftHanded.Convert(happened).Impulse > 0);
            }
            foreach (GameValue value in Client.ValueChanges)
            {
                switch (value.Name)
                {
                    case "count": Count(Seen.Number, value.Number > 0); break;
                    case "clock": Count(Seen.Text, value.CopyText(text) > 5); break;
                }
            }
            foreach (GameValue value in Client.ValuesOf(ValueHolder.EveryBody))
            {
                That(Client.TryGetValue(value.Holder, value.Name, out _));
            }
            That(Client.GetValue(ValueHolder.World, "banner").Text is "" or "ahøy");
            foreach (SeawayEvent message in Client.TakeMessages())
            {
                Count(Seen.Message, message.Name == "beat" && message.CopyText(text) == message.Data.Length);
            }
            foreach (SeawayEvent happened in Client.TakeFeed())
            {
                Count(Seen.Feed, happened.Kind == EventKind.Message && happened.Data.Length > 0);
            }
            foreach (ServerReply reply in Client.TakeReplies())
            {
                reply.ThrowIfRefused();
                Count(Seen.Reply, reply.Query == null);
                Count(Seen.Height, reply.Query == QueryKind.Heights && reply.Heights[0] < 5);
                Count(Seen.Hit, reply.Query == QueryKind.Rays && reply.Hits[0].Kind == HitKind.Water);
                Count(Seen.Pose, reply.Query == QueryKind.Poses && reply.Poses[0].Name == "launch");
            }
        }

        void Act()
        {
            Client.LookFrom(Client.Body(boat).Position);
            Client.Steer(Client.FindBody("launch"), new BodyControls { Throttle = 0.2f, Rudder = frame % 9 / 9f });
            Client.SetChannels(boat, stackalloc[] { ChannelInput.Angle(frame), ChannelInput.Button(frame % 8 < 4) });
            var ray = new RaySegment(new Double3(-90, 5, 0), new Double3(-90, -5, 0));
            That(Client.Sweep(Client.Aim(ray).Shot).Kind == Client.Water.Raycast(ray).Kind);
            if (frame % 4 == 0)
            {
                Client.Send("chat", "ahøy");
                Client.Send("cursor", stackalloc byte[] { 1, 2 }, unreliable: true);
                Client.Command(SeawayCommand.SetValue(ValueHolder.World, "banner", "ahøy"));
                Client.Command(SeawayCommand.Force(boat, new Float3(1, 0, 0)));
                Client.Ask.Heights(stackalloc[] { new DoubleXZ(1, 2) }, water: "ocean");
                Client.Ask.Rays(stackalloc[] { ray }, QueryTime.Ago(1));
                Client.Ask.Poses(stackalloc[] { boat });
            }
        }
    }
}
