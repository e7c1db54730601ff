// What an admin does. Each command is checked by its effect on the server.
using System;
using System.Collections.Generic;
using System.Linq;
using Seaway;
using static Check;
using static Seaway.SeawayCommand;

static class Commanding
{
    static readonly HashSet<CommandKind> Given = new HashSet<CommandKind>();
    static readonly UnitQuaternion Turned = new UnitQuaternion(0, 0.6f, 0, 0.8f);
    static Rig rig;
    static SeawayClient admin;

    public static void EveryKindOfCommandHasItsEffect()
    {
        using (rig = new Rig())
        {
            admin = rig.Join();
            Bodies();
            Joints();
            Flooding();
            Waters();
            Do(SetValue(ValueHolder.World, "round", 2));
            rig.Until(() => admin.GetValue(ValueHolder.World, "round").Number == 2);
        }
        Same(Enum.GetValues(typeof(CommandKind)).Cast<CommandKind>().Except(Given), new[] { CommandKind.SkipIds, CommandKind.Parcel }); // Seaway's own
    }

    public static void ACommandCanWaitAndBeInAPlayersName()
    {
        using var own = new Rig();
        SeawayClient game = own.Join();
        ulong boat = game.FindBody("launch"), tick = game.ServerTime.Tick + 30;
        game.Subscribe(new[] { EventKind.Input });
        Equal(own.Do(game, Channels(boat, new[] { ChannelInput.Angle(10) }).AtTick(tick).AsPlayer(9)).Time.Tick, tick);
        own.Run(0.3);
        Equal(game.TakeFeed().Single().Player, 9UL);
        Equal(own.Do(game, Wind(1, 0).AtTick(tick + 300)).Time.Tick, tick + 300);
        Refused(SeawayStatus.NotReady, () => own.Do(game, Remove(boat).Durable()), "record");
        Refused(SeawayStatus.NotFound, () => own.Do(game, Spawn("yacht", default)), "yacht");
        SeawayClient player = own.JoinAs(7);
        Refused(SeawayStatus.Forbidden, () => own.Do(player, Remove(boat)));
    }

    public static void AnAdminMessagesHidesLimitsAndKicksPlayers()
    {
        using var own = new Rig();
        SeawayClient game = own.Join(), red = own.JoinAs(7);
        Rig.Link link = own.NewLink(8);
        SeawayClient blue = own.Join(new ClientOptions { Role = ClientRole.Player, Transport = link });
        game.Subscribe(new[] { EventKind.Message, EventKind.Leave });
        own.Do(game, SetValue(ValueHolder.Player(7), "team", "rød"));
        byte[] largest = Enumerable.Range(0, SeawayLibrary.MaxMessageBytes).Select(i => (byte)i).ToArray();
        game.Send("one", largest, MessageTarget.Player(8));
        game.Send("team", "", MessageTarget.Team("rød"));
        game.Send("all", to: MessageTarget.All);
        game.Send("for", "x", MessageTarget.Game(8));
        Equal(red.Send("quick", "y", unreliable: true), 0UL);
        own.Run(0.5);
        Same(red.TakeMessages().Select(each => (string)each.Name), new[] { "team", "all" });
        Same(blue.TakeMessages().First().Data.ToArray(), largest);
        Same(game.TakeFeed().Select(each => (each.Player, each.GetText())).ToList().OrderBy(each => each.Player),
            new[] { (7UL, "y"), (8UL, "x") });
        Refused(SeawayStatus.Limit, () => red.Send("long", new string('x', SeawayLibrary.MaxMessageBytes + 1)));

        ulong boat = red.FindBody("launch");
        own.Reply(game, game.Hide(7, boat)).ThrowIfRefused();
        own.Until(() => !red.TryGetBody(boat, out _));
        game.Hide(7, boat, false);
        own.Until(() => red.TryGetBody(boat, out _));
        game.SetSight(7, 10, new Double3(0, 0, -60));
        own.Until(() => red.Bodies.Select(body => (string)body.Name).SequenceEqual(new[] { "lighter" }));
        game.Grant(7, boat, GrantRights.See);
        own.Until(() => red.TryGetBody(boat, out _));
        Equal(red.Steerable.Count, 0);

        game.Kick(8);
        Refused(SeawayStatus.Kicked, () => own.Run(5));
        Equal(link.Ended, SeawayStatus.Kicked);
        own.Drop(blue);
        own.Run(0.5);
        Equal(game.TakeFeed().Select(each => (each.Player, each.Reason)).Single(), (8UL, SeawayStatus.Kicked));
    }

    static ulong Do(SeawayCommand command)
    {
        Given.Add(command.Kind);
        return rig.Do(admin, command).Id;
    }

    static BodyInspection After(SeawayCommand command, ulong body)
    {
        Do(command);
        return rig.Inspect(admin, body);
    }

    static void Bodies()
    {
        // It hangs in the air, clear of the water.
        ulong crate = Do(Spawn("crate", new Double3(5, 200, 6), Turned, name: "ёж", gravityScale: 0, water: "tarn",
            controls: new BodyControls { Sheet = 1 }, motion: BodyMotion.Kinematic, velocity: new Float3(0, 1, 0)));
        BodyInspection seen = rig.Inspect(admin, crate);
        That(seen.Name == "ёж" && seen.State.Water == admin.Water.Find("tarn") && seen.State.Controls.Sheet == 1);
        Equal((seen.State.GravityScale, seen.State.Velocity), (0, new Float3(0, 1, 0)));
        Near(seen.State.Rotation.Y, 0.6, 1e-6);
        Near(seen.State.Position, new Double3(5, 200, 6), 0.2);
        Near(After(Place(crate, spin: new Float3(0, 2, 0)), crate).State.Position, new Double3(5, 200, 6), 0.5);
        Equal(rig.Inspect(admin, crate).State.Spin, new Float3(0, 2, 0));
        Float3 still = default;
        seen = After(Place(crate, new Double3(0, 100, 0), UnitQuaternion.Identity, still, still, true), crate);
        Equal((seen.State.Position, seen.State.Rotation), (new Double3(0, 100, 0), UnitQuaternion.Identity));
        Equal(After(Mass(crate, 1000), crate).State.Mass, 1000);
        Equal(After(Motion(crate, BodyMotion.Dynamic), crate).State.Motion, BodyMotion.Dynamic);
        Near(After(Impulse(crate, new Float3(0, 2000, 0)), crate).State.Velocity.Y, 2, 0.01);
        Near(After(Force(crate, new Float3(0, -2000f * admin.World.TickRate, 0)), crate).State.Velocity.Y, 0, 0.01);
        Double3 aside = rig.Inspect(admin, crate).State.Position + new Double3(1, 0, 0);
        // A cube's inertia is m a^2 / 6.
        Near(After(Impulse(crate, new Float3(0, 100, 0), at: aside), crate).State.Spin.Z, 0.6, 0.02);
        Equal(After(GravityScale(crate, 0.25f), crate).State.GravityScale, 0.25f);
        Equal(After(BindWater(crate, null), crate).State.Water, 0u);
        BodyAuthority authority = After(Pin(crate, "harbor"), crate).Authority;
        That(authority.Pinned && authority.Region == "harbor");
        Do(Cohesion(crate, "convoy"));
        That(After(Model(crate, "boat"), crate).Model == "boat");
        Equal(After(Controls(crate, new BodyControls { Rudder = -1 }), crate).State.Controls.Rudder, -1);
        Do(Channels(crate, new[] { ChannelInput.Angle(45), ChannelInput.Keep, ChannelInput.Axis(1) }));
        seen = After(Channels(crate, new[] { ChannelInput.Keep, new ChannelInput(3) }), crate);
        Same(seen.Detail.Channels.ToArray().Select(channel => channel.Value), new[] { 8192, 3, 32767 });
        Equal(Do(Define(admin.World.Export(ContentKind.Model, "boat"))), admin.World.FindModel("boat"));
        Do(UpdateBodies("boat"));
        Do(Remove(crate));
        Equal(rig.Reply(admin, admin.Ask.Body(crate)).Status, SeawayStatus.NotFound);

        ulong lighter = admin.FindBody("lighter"), rider = Do(Spawn("sailor", new Double3(4, 3, -60)));
        Equal(After(Board(rider, lighter), rider).State.Carrier, lighter);
    }

    static void Joints()
    {
        var at = new Double3(0, 50, -200);
        ulong crate = Do(Spawn("crate", at));
        Equal(rig.Inspect(admin, crate).State.GravityScale, 1);
        JointState Joint() => rig.Reply(admin, admin.Ask.Joints(crate)).Joints.Single();
        ulong rope = Do(Join(JointKind.Rope, crate, 0, new Double3(0, 0.5, 0), at + new Double3(0, 3, 0),
            JointFrames.At, length: 4));
        Equal((Joint().Id, Joint().Length, Joint().Ends.Second), (rope, 4, at + new Double3(0, 3, 0)));
        Do(Winch(rope, 3, 2));
        rig.Until(() => Joint().Length == 3);
        Do(Unjoin(rope));

        ulong hinge = Do(Join(JointKind.Hinge, crate, 0, default, local: JointFrames.At, axis: new Float3(1, 0, 0),
            limits: new Pair<float>(-20, 30), motorSpeed: 90, motorTorque: 1e4f));
        rig.Run(1);
        Near(Joint().Angle, 30, 1);
        Do(Motor(hinge, -90, 1e4f));
        rig.Run(1);
        Near(Joint().Angle, -20, 1);
        Do(Unjoin(hinge));
        ulong weak = Do(Join(JointKind.Ball, crate, 0, default, local: JointFrames.At, breakingForce: 100));
        rig.Until(() => admin.Events.Any(each => each.Kind == EventKind.JointBroken && each.Joint == weak));
    }

    static void Flooding()
    {
        ulong lighter = admin.FindBody("lighter");
        var keel = new Double3(1, -1.5, 0);
        HullHole hole = After(Hole(lighter, keel, 0.05f, local: true, interior: "hold"), lighter).Detail.Holes[0];
        Equal((hole.At, hole.Area, hole.To), ((Float3)keel, 0.05f, -1));
        rig.Until(() => admin.Events.Any(each => each.Kind == EventKind.Flooding && each.Body == lighter));
        BodyDetail detail = After(Patch(lighter, keel + new Double3(0.5, 0, 0), local: true), lighter).Detail;
        That(detail.Holes.IsEmpty && detail.Floodwater > 0);
    }

    static void Waters()
    {
        SeawayWater water = admin.Water;
        float Bound(double x)
        {
            var bound = new float[1];
            water.WaveBounds(new[] { new DoubleXZ(x, 0) }, bound);
            return bound[0];
        }
        float usual = Bound(5000);
        Do(Wind(8, 90, over: 0.5));
        Do(Level("tarn", 22, over: 0.5));
        Do(Storm("ocean", new DoubleXZ(5000, 0), 400, gain: 3, over: 0.5));
        rig.Run(3);
        Near(water.Wind(), new Double3(0, 0, 8), 1e-4);
        Near(water.Height(320, 320), 22, 1e-5);
        Near(Bound(5000), 3 * usual, 1e-3);
        Do(RemoveWater("tarn"));
        Do(Weather("ocean", null, over: 0.5));
        Do(Tide("ocean", 0.25, period: 1e7, phase: 180, over: 0.5));
        rig.Run(3);
        Near(water.Height(320, 320), -0.25, 1e-4);
        Do(AddWater("tarn"));
        rig.Until(() => water.Height(320, 320) > 10);
    }
}
