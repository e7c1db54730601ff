// What a client reads: bodies, values, the water, and the server's answers.
using System;
using System.Collections.Generic;
using System.Linq;
using Seaway;
using static Check;

static class Reading
{
    static RaySegment Down(double x, double z) => new RaySegment(new Double3(x, 30, z), new Double3(x, -5, z));

    public static void WhatIsReadPrintsItsContents()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        Same(new[] { "round", "open", "motto", "absent" }.Select(name => $"{client.GetValue(ValueHolder.World, name)}"),
            new[] { "1", "true", "Sjøen – 海", "" });
        DrawnBody quay = client.Body(client.FindBody("quay"));
        That($"{quay}".Contains("Name = quay, Position = (40, 1, 80)"), quay);
        That($"{quay.State}".Contains("Motion = Static"), quay.State);
        That($"{client.Connection}".Contains("State = Joined"), client.Connection);
        foreach (Type type in new[]
        {
            typeof(SeawayEvent), typeof(RayHit), typeof(ServerReply), typeof(BodyControls), typeof(NamedForce),
            typeof(WaterSample), typeof(ReplicaStatistics),
        })
        {
            That(Activator.CreateInstance(type).ToString().StartsWith(type.Name + " { "), type);
        }
        Refused(SeawayStatus.Invalid, () => client.Steer(client.FindBody("lanch"), default), "search by name");
    }

    public static void BodiesJointsAndModelsAreThoseOfTheWorldFile()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        Same(client.Bodies.Select(body => (string)body.Name).OrderBy(name => name, StringComparer.Ordinal),
            new[] { "bøye", "launch", "lighter", "quay", "sailor" });
        DrawnBody quay = client.Body(client.FindBody("quay")), boat = client.Body(client.FindBody("launch"));
        Equal((quay.Position, quay.Rotation), (new Double3(40, 1, 80), UnitQuaternion.Identity));
        Equal(quay.State.Motion, BodyMotion.Static);
        Equal(boat.Model, client.World.FindModel("boat"));
        Equal(client.World.ModelName(boat.Model), "boat");
        Equal(client.World.ModelArtwork(boat.Model), "res://boats/sloop.glb");
        Equal((client.World.ModelArtwork(quay.Model), client.World.ModelName(1)), (null, null));
        Equal(client.FindBody(new string('x', 1000)), 0UL);
        That(!client.TryGetBody(12345, out _));
        That(client.RenderTime < client.ServerTime);

        DrawnJoint rope = client.Joints.Single();
        Equal((rope.Kind, rope.Length), (JointKind.Rope, 5f));
        Equal(rope.Bodies, new Pair<ulong>(client.FindBody("bøye"), 0));
        Near(rope.Ends.Second, new Double3(31, -3, -30), 0.01);

        rig.Run(1);
        var detail = new BodyDetail();
        That(client.TryGetDetail(client.FindBody("sailor"), detail) && detail.Footing == Footing.Ground);
        That(client.TryGetDetail(client.FindBody("lighter"), detail) && detail.Interiors[0].Name == "hold");
        Near(detail.Interiors[0].Capacity, 4 * 3 * 5, 0.01);
        That(!client.TryGetDetail(12345, detail) && detail.Interiors.IsEmpty);
    }

    public static void TheCentreOfInterestChoosesWhatIsInView()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join(new ClientOptions { Radius = 15, Plain = true });
        client.LookFrom(new Double3(0, 0, -60));
        rig.Until(() => client.FindBody("lighter") != 0 && client.FindBody("launch") == 0);
        Equal(client.Statistics.Predicted, 0u);
    }

    public static void ChannelsAndGearShowInTheDetailAndTheFeed()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join(), game = rig.Join(new ClientOptions { Follow = FollowMode.Nothing });
        game.Subscribe(new[] { EventKind.Input });
        ulong boat = client.FindBody("launch");
        client.Steer(boat, new BodyControls { Throttle = 1, Rudder = -1 });
        rig.Run(0.5);
        ChannelInput[] channels = { ChannelInput.Angle(270), ChannelInput.Button(true), ChannelInput.Axis(-0.5f) };
        client.SetChannels(boat, channels);
        channels[1] = ChannelInput.Button(false);
        client.SetChannels(boat, channels);
        rig.Run(2);

        var detail = new BodyDetail();
        That(client.TryGetDetail(boat, detail));
        Equal((detail.FindChannel("trim"), detail.FindChannel("none")), (2, -1));
        Equal(detail.Channels[0].Degrees, -90);
        Equal((detail.Channels[1].IsDown, detail.Channels[1].PressesSince(0)), (false, 1));
        Near(detail.Channels[2].Axis, -0.5, 1e-4);
        Near(detail.Throttles[0], 1, 0.01);
        Near(Math.Abs(detail.FoilAngles[0]), 35, 0.1);
        Equal((detail.PropellerAngles.Length, detail.Sails.Length), (1, 0));

        List<SeawayEvent> inputs = game.TakeFeed().ToList();
        That(inputs.All(each => each.Kind == EventKind.Input && each.Body == boat));
        Equal(inputs.Where(each => each.Name == "fire" && each.ChannelIndex == 1).Sum(each => each.Presses), 1);
        Equal(inputs.Single(each => each.Name == "aim").Channel.Degrees, -90);

        // A stored cursor gives the same again.
        var cursor = new FeedCursor { Epoch = game.FeedCursor.Epoch, Tick = inputs[0].Tick };
        game.Subscribe(new[] { EventKind.Input }, cursor);
        rig.Run(0.5);
        Same(game.TakeFeed().Select(each => (each.Tick, each.Name)), inputs.Select(each => (each.Tick, each.Name)));
    }

    public static void ValuesHaveTheirKindsAndAudiences()
    {
        using var rig = new Rig();
        SeawayClient admin = rig.Join(), player = rig.JoinAs(7);
        ValueHolder world = ValueHolder.World, seven = ValueHolder.Player(7);
        Same(player.ValuesOf(world).Select(value => (string)value.Name), new[] { "motto", "open", "round" });
        Equal(player.GetValue(world, "motto").Text, "Sjøen – 海");
        That(player.GetValue(world, "open").Boolean);
        That(!player.TryGetValue(world, "absent", out GameValue absent) && absent.Text == "" && absent.Number == 0);

        string longest = new string('ø', SeawayLibrary.MaxValueBytes / 2);
        rig.Do(admin, SeawayCommand.SetValue(seven, "log", longest, Audience.Owner));
        rig.Do(admin, SeawayCommand.SetValue(seven, "marked", true, Audience.Server));
        rig.Do(admin, SeawayCommand.SetValue(seven, "score", -2.5));
        rig.Do(admin, SeawayCommand.RemoveValue(world, "round"));
        rig.Until(() => player.ValueChanges.Any(value => value.Name == "round" && value.Kind == ValueKind.None));
        Same(player.ValuesOf(ValueHolder.EveryPlayer).Select(value => (value.Holder, value.Text, value.Number)),
            new[] { (seven, longest, 0), (seven, "", -2.5) });
        Equal(admin.GetValue(seven, "marked").Audience, Audience.Server);
        Throws<ArgumentException>(() => player.GetValue(seven, "log").CopyText(new char[9]), "2048 characters");
        Refused(SeawayStatus.Limit, () => rig.Do(admin, SeawayCommand.SetValue(seven, "log", longest + "x")));
        rig.Do(admin, SeawayCommand.ClearValues(seven));
        rig.Until(() => !player.ValuesOf(seven).Any());
    }

    public static void TheLocalWaterHasTheBitsOfTheServersAnswers()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        SeawayWater water = client.Water;
        ServerQueries ask = client.Ask;
        TickTime time = client.RenderTime;
        QueryTime when = QueryTime.At(time);
        // More than one batch of rays, and the last in the lake.
        DoubleXZ[] columns = Enumerable.Range(0, 150).Select(i => new DoubleXZ(171 + i, 22 + (2 * i))).ToArray();
        Double3[] points = columns.Select(at => new Double3(at.X, -0.3, at.Z)).ToArray();
        RaySegment[] rays = columns.Select(at => Down(at.X, at.Z)).ToArray();
        var heights = new double[150];
        var samples = new WaterSample[150];
        var moved = new Double3[150];
        var numbers = new float[150];
        var hits = new RayHit[150];

        water.Heights(columns, heights);
        Near(heights[149], 20, 1e-6);
        Equal(water.Height(171, 22), heights[0]);
        Equal(water.Column(171, 22).Height, heights[0]);
        Same(rig.Reply(client, ask.Heights(columns, when)).Heights, heights);
        That(water.Height(171, 22) != heights[0] && water.Height(171, 22, time) == heights[0]);
        water.Heights(columns, heights, time, water.Find("tarn"));
        That(double.IsNaN(heights[0]));
        Same(rig.Reply(client, ask.Heights(columns, when, "tarn")).Heights, heights);
        water.Columns(columns, samples, time);
        Same(rig.Reply(client, ask.Columns(columns, when)).Samples.Select(Essence), samples.Select(Essence));
        Equal(client.AnsweredWaterName(samples[149].Water), "tarn");
        Equal(water.NameOf(samples[149].Water), "tarn");
        water.Points(points, samples, time);
        Same(rig.Reply(client, ask.Points(points, when)).Samples.Select(Essence), samples.Select(Essence));
        That(water.Point(new Double3(0, -3, 0)).IsWet && !water.Point(new Double3(0, 3, 0)).IsWet);
        water.Displace(columns, moved, time);
        Same(rig.Reply(client, ask.Displace(columns, when)).Displaced, moved);
        water.Immersions(points, 0.3f, 1.8f, numbers, time);
        That(numbers[0] > 0.4 && numbers[0] < 0.95, numbers[0]);
        Same(rig.Reply(client, ask.Immersions(points, 0.3f, 1.8f, when)).Immersions, numbers);
        water.WaveBounds(columns, numbers, time);
        Same(rig.Reply(client, ask.WaveBounds(columns, when)).WaveBounds, numbers);
        water.Raycast(rays, hits, time);
        Same(rig.Reply(client, ask.WaterRays(rays, when)).Hits.Select(Essence), hits.Select(Essence));
        Near(hits[149].Distance, 10, 1e-3);
        Near(water.Wind(), new Double3(5 * Math.Sqrt(0.75), 0, 2.5), 1e-5);
        Equal(rig.Reply(client, ask.Wind(when)).Wind, water.Wind(time));
        That(water.SettledTick >= time.Tick);

        var uniforms = new uint[SeawayWater.ShaderLength];
        int used = water.FillShader(water.Find("ocean"), default, uniforms);
        That(used > 0 && uniforms.Take(used).Any(word => word != 0) && uniforms.Skip(used).All(word => word == 0));
        Equal(water.FillShader(99, default, uniforms), 0);
    }

    public static void RewindQueriesAndLocalShotsMeetTheQuay()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        rig.Run(0.5);
        ServerQueries ask = client.Ask;
        ulong quay = client.FindBody("quay");
        RaySegment[] ray = { Down(45, 82) };

        RayHit drawn = client.Sweep(ray[0]);
        Equal((drawn.Kind, drawn.Body, drawn.LocalPoint), (HitKind.Body, quay, null));
        Near(drawn.Position, new Double3(45, 2, 82), 1e-3);
        Near(client.Sweep(ray[0], radius: 0.5f).Distance, 27.5, 0.01);
        Equal(client.Sweep(ray[0], ignore: quay).Kind, HitKind.Water);
        Equal(client.Aim(ray[0]), (ray[0], 0UL));

        RayHit hit = rig.Reply(client, ask.Rays(ray, QueryTime.Seen(), details: true)).Hits.Single();
        Near(hit.LocalPoint.Value, new Double3(5, 1, 2), 1e-3);
        Near(hit.Normal, new Double3(0, 1, 0), 1e-5);
        ServerReply reply = rig.Reply(client, ask.Rays(ray, QueryTime.Claimed(client.RenderTime), quay));
        Equal(reply.Hits[0].Kind, HitKind.Water);
        Near(rig.Reply(client, ask.Sweeps(ray, 0.5f)).Hits[0].Distance, 27.5, 0.01);
        Equal(rig.Reply(client, ask.PointTests(new[] { new Double3(45, 1, 82) })).Hits[0].Body, quay);
        var above = new Double3(45, 4, 82);
        var onEnd = new UnitQuaternion(0, 0, MathF.Sqrt(0.5f), MathF.Sqrt(0.5f));
        Equal(rig.Reply(client, ask.Overlaps(above, radius: 1)).Hits.Count, 0);
        Equal(rig.Reply(client, ask.Overlaps(above, radius: 1, height: 5)).Hits.Count, 1);
        Equal(rig.Reply(client, ask.Overlaps(above, box: new Float3(5, 1, 1))).Hits.Count, 0);
        Equal(rig.Reply(client, ask.Overlaps(above, box: new Float3(5, 1, 1), rotation: onEnd)).Hits.Count, 1);

        BodyPose pose = rig.Reply(client, ask.Poses(new[] { quay }, QueryTime.Ago(5))).Poses.Single();
        That(pose.Model == "quay" && pose.Position == new Double3(40, 1, 80));
        Equal(rig.Reply(client, ask.Bodies()).Poses.Count, 5);
        Equal(rig.Reply(client, ask.Joints()).Joints.Single().Length, 5);
        Equal(rig.Reply(client, ask.Status()).ServerStatus.Revision, SeawayLibrary.SimulationRevision);
        Equal(rig.Reply(client, ask.Clients()).Clients.Single().Transport, TransportKind.Custom);
        BodyInspection lighter = rig.Reply(client, ask.Body("lighter")).GetInspection();
        That(lighter.Forces.ToArray().Single(force => force.Name == "pressure").Force.Y > 3e5);
        That(lighter.Detail.Interiors[0].Name == "hold" && !lighter.PoseOnly);

        reply = rig.Reply(client, ask.Rays(ray, QueryTime.At(new TickTime(1000000))));
        Equal(reply.Status, SeawayStatus.OutOfWindow);
        Refused(SeawayStatus.OutOfWindow, () => _ = reply.Hits, reply.Refusal);
        Throws<InvalidOperationException>(() => _ = rig.Reply(client, ask.Wind()).Hits, "query of Wind");
    }

    public static void ASplashRaisesRipplesWhereItFell()
    {
        using var rig = new Rig();
        using var ripples = new SeawayRipples(side: 65, spacing: 0.5f);
        SeawayClient client = rig.Join();
        ripples.Scroll(-100, 20);
        rig.Do(client, SeawayCommand.Spawn("crate", new Double3(-96, 3, 14), velocity: new Float3(0, -8, 0)));
        rig.Until(() => client.Events.Any(each => each.Kind == EventKind.Splash && each.Position.X < -90));
        ripples.Feed(client.Events.First(each => each.Kind == EventKind.Splash && each.Position.X < -90));
        ripples.Step();

        var heights = new float[65 * 65];
        RippleWindow window = ripples.CopyTo(heights);
        int lowest = Array.IndexOf(heights, heights.Min());
        var at = new DoubleXZ(window.Min.X + (lowest % 65 * window.Spacing),
            window.Min.Z + (lowest / 65 * window.Spacing));
        Equal(at, new DoubleXZ(-96, 14));
        WaterSample[] sample = { client.Water.Column(at.X, at.Z) };
        ripples.AddTo(new[] { at }, sample);
        Near(sample[0].Height - client.Water.Height(at.X, at.Z), heights[lowest], 1e-6);
        Refused(SeawayStatus.Invalid, () => new SeawayRipples(speed: 100));
    }

    static (double, Float3, Float3, uint) Essence(WaterSample s) => (s.Height, s.Normal, s.Velocity, s.Water);

    static (HitKind, Double3, Float3) Essence(RayHit hit) => (hit.Kind, hit.Position, hit.Normal);
}
