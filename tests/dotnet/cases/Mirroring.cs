// The left-handed conversions, against what a left-handed engine computes from them. Its formulas for
// turning a vector, for spin and for a triangle's front are the same as a right-handed one's.
using System;
using System.Linq;
using System.Numerics;
using Seaway;
using static Check;

static class Mirroring
{
    static readonly Random Seeded = new Random(5);
    static readonly Vector3 Up = Vector3.UnitY;

    public static void AnImportedVertexLandsWhereTheServerHasIt()
    {
        for (int i = 0; i < 200; i++)
        {
            Vector3 vertex = Any(), position = Any();
            Quaternion rotation = AnyRotation();
            Vector3 drawn = (Vector3)LeftHanded.Position((Double3)position)
                + Vector3.Transform(Imported(vertex), LeftHanded.Rotation(rotation));
            Near(drawn, Imported(position + Vector3.Transform(vertex, rotation)), 1e-5);
            Equal((Quaternion)LeftHanded.Rotation(LeftHanded.Rotation(rotation)), rotation);
        }
    }

    public static void SpinTurnsABodyAsItsRotationDoes()
    {
        for (int i = 0; i < 200; i++)
        {
            Vector3 spin = Any(), point = Any(), force = Any();
            Quaternion before = AnyRotation();
            Near(Vector3.Transform(point, Advanced(LeftHanded.Rotation(before), LeftHanded.Spin(spin))),
                Vector3.Transform(point, LeftHanded.Rotation(Advanced(before, spin))), 1e-5);
            Near(LeftHanded.Spin(Vector3.Cross(point, force)),
                Vector3.Cross(LeftHanded.Position((Float3)point), LeftHanded.Vector(force)), 1e-5);
        }
    }

    public static void AMeshStillFacesOut()
    {
        Float3[] vertices = { new(1, 0, 0), new(3, 0, 0), new(1, 1, 0), new(1, 0, 3) };
        int[] triangles = { 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3 };
        Vector3 Corner(int face, int corner) => vertices[triangles[(3 * face) + corner]];
        Float3[] Fronts() => Enumerable.Range(0, 4).Select(face => (Float3)Vector3.Cross(
            Corner(face, 1) - Corner(face, 0), Corner(face, 2) - Corner(face, 0))).ToArray();
        double Volume() => Fronts().Select((front, face) => Vector3.Dot(front, Corner(face, 0)) / 6).Sum();

        Near(Volume(), 1, 1e-6);
        Float3[] normals = Fronts();
        LeftHanded.Mesh(vertices, triangles, normals);
        Near(Volume(), 1, 1e-6);
        Equal(vertices[1], new Float3(-3, 0, 0));
        Same(normals, Fronts());
        Throws<ArgumentException>(() => LeftHanded.Winding(new int[4]), "whole triangles");
    }

    public static void ABoatGoesBowFirstAndAPositiveRudderTurnsItRight()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        ulong boat = client.FindBody("launch");
        DrawnBody Seen() => LeftHanded.Convert(client.Body(boat));
        Vector3 bow = Imported(Vector3.UnitX), right = Vector3.Cross(Up, bow);
        Double3 start = Seen().Position;
        client.Steer(boat, LeftHanded.Controls(new BodyControls { Throttle = 1, Rudder = 0.4f }));
        rig.Until(() => Vector3.Dot(Vector3.Transform(bow, Seen().Rotation), right) > 0.8);
        Vector3 travelled = (Vector3)(Seen().Position - start);
        That(Vector3.Dot(travelled, bow) > 2 && Vector3.Dot(travelled, right) > 0, travelled);

        // Velocity and spin carry the pose from one tick to a later one.
        DrawnBody before = Seen();
        rig.Until(() => Seen().Tick >= before.Tick + 2);
        DrawnBody after = Seen();
        float seconds = (after.Tick - before.Tick) / (float)client.World.TickRate;
        That(after.Spin.Y > 0.05 && after.Velocity.X < -1, after.Spin);
        Near((Vector3)(after.State.Position - before.State.Position) / seconds, after.Velocity, 0.1);
        Near(Vector3.Transform(bow, Advanced(before.State.Rotation, (Vector3)after.Spin * seconds)),
            Vector3.Transform(bow, after.State.Rotation), 1e-3);

        // A ray down onto the drawn bow strikes the bow.
        Double3 over = after.Position + Vector3.Transform((2 * bow) + (0.5f * right), after.Rotation);
        var ray = new RaySegment(over + (3 * Up), over - (3 * Up));
        RayHit hit = LeftHanded.Convert(client.Sweep(LeftHanded.Ray(ray)));
        Equal(hit.Body, boat);
        Near(hit.Position, over + (0.5f * Up), 0.05);
        Near(hit.Normal, Vector3.Transform(Up, after.Rotation), 1e-3);
        RaySegment aimed = client.Aim(LeftHanded.Ray(ray)).Shot;
        ulong ticket = client.Ask.Rays(new[] { aimed }, QueryTime.Seen(), details: true);
        Near(LeftHanded.Convert(rig.Reply(client, ticket).Hits[0]).LocalPoint.Value, new Double3(-2, 0.5, 0.5), 0.1);

        BodyPose pose = LeftHanded.Convert(rig.Reply(client, client.Ask.Poses(new[] { boat })).Poses[0]);
        That(pose.Position.X < -12 && pose.Rotation.Y > 0.3 && pose.Spin.Y > 0.05 && pose.Velocity.X < -0.1);
    }

    public static void APersonWalksAndFacesAsAsked()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        ulong sailor = client.FindBody("sailor");
        client.Steer(sailor, LeftHanded.Controls(new BodyControls { Move = new Float3(0.6f, 0, 0.8f) }));
        client.SetChannels(sailor, new[] { ChannelInput.Angle(LeftHanded.Yaw(40)) });
        rig.Run(2);
        DrawnBody seen = LeftHanded.Convert(client.Body(sailor));
        Near(seen.Velocity, new Vector3(0.6f, 0, 0.8f) * 1.5f, 0.05);
        Near(seen.State.Controls.Move, new Vector3(0.6f, 0, 0.8f), 0.01);
        Near(Vector3.Transform(Vector3.UnitZ, seen.Rotation),
            Vector3.Transform(Vector3.UnitZ, Quaternion.CreateFromAxisAngle(Up, 40 * MathF.PI / 180)), 1e-3);
    }

    public static void TheWaterItsWindAndContactsAgreeWithTheirPlaces()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        WaterSample At(double x)
        {
            DoubleXZ column = LeftHanded.Column(new DoubleXZ(x, 7));
            return LeftHanded.Convert(client.Water.Column(column.X, column.Z));
        }
        double steepest = 0;
        for (double x = 100; x < 130; x++)
        {
            double slope = (At(x + 0.05).Height - At(x - 0.05).Height) / 0.1;
            Near(-At(x).Normal.X / At(x).Normal.Y, slope, 0.003);
            Equal(At(x).Velocity.X, -client.Water.Column(-x, 7).Velocity.X);
            steepest = Math.Max(steepest, Math.Abs(slope));
        }
        That(steepest > 0.02, steepest);
        Near(LeftHanded.Convert(client.Joints.Single()).Ends.Second, new Double3(-31, -3, -30), 0.01);

        // In the left-handed world the quay lies from x = -60 to -20. This flies at its near face.
        ulong crate = rig.Do(client, SeawayCommand.Spawn("crate", LeftHanded.Position(new Double3(-18, 1.4, 80)),
            velocity: LeftHanded.Vector(new Float3(-9, 0, 0)), gravityScale: 0)).Id;
        Func<SeawayEvent, bool> struck =
            each => each.Kind == EventKind.Contact && (each.Body == crate || each.Other == crate);
        rig.Until(() => client.Events.Any(struck));
        SeawayEvent contact = LeftHanded.Convert(client.Events.First(struck));
        bool first = contact.Body == crate;
        Near(contact.Position.X, -20, 0.2);
        Near(contact.Normal, new Vector3(first ? 1 : -1, 0, 0), 0.02);
        Near((first ? contact.LocalPoints.Second : contact.LocalPoints.First).X, 20, 0.2);

        rig.Do(client, SeawayCommand.Wind(2, LeftHanded.Direction(30), over: 0.1));
        rig.Run(2);
        Near(LeftHanded.Vector(client.Water.Wind()), new Double3(Math.Sqrt(3), 0, 1), 1e-4);
    }

    public static void TheRemainingStructsConvertMemberByMember()
    {
        var v = new Float3(1, 2, 3);
        Float3 polar = new Float3(-1, 2, 3), axial = new Float3(1, -2, -3);
        NamedForce force = LeftHanded.Convert(new NamedForce { Force = v, Torque = v });
        Equal((force.Force, force.Torque), (polar, axial));
        Equal(LeftHanded.Convert(new HullHole { At = v }).At, polar);
        Equal(LeftHanded.Convert(new JointState { Ends = new(v, v) }).Ends, new Pair<Double3>(polar, polar));
        BodyState rider = LeftHanded.Convert(new BodyState { DeckPosition = v, DeckRotation = new(1, 2, 3, 4) });
        Equal((rider.DeckPosition, rider.DeckRotation), (polar, new UnitQuaternion(1, -2, -3, 4)));
    }

    public static void TheFileForUnityChangesHandsOnceEachWay()
    {
        var far = new Double3(900000, 0, 0);
        UnityEngine.Vector3 near = (far + new Double3(0.001, 2, 3)).ToUnity(far);
        Near(new Vector3(near.x, near.y, near.z), new Double3(-0.001, 2, 3), 1e-7);
        Near(near.ToSeawayPosition(far), far + new Double3(0.001, 2, 3), 1e-7);
        var v = new Float3(1, 2, 3);
        Equal((v.ToUnity(), v.ToUnitySpin()), (new UnityEngine.Vector3(-1, 2, 3), new UnityEngine.Vector3(1, -2, -3)));
        Equal((v.ToUnity().ToSeawayVector(), v.ToUnitySpin().ToSeawaySpin()), (v, v));
        var q = new UnitQuaternion(1, 2, 3, 4);
        Equal((q.ToUnity(), q.ToUnity().ToSeaway()), (new UnityEngine.Quaternion(1, -2, -3, 4), q));
        var ray = new UnityEngine.Ray { origin = new(1, 2, 3), direction = new(1, 0, 0) };
        Equal(ray.ToSeaway(10), new RaySegment(new Double3(-1, 2, 3), new Double3(-11, 2, 3)));
    }

    /// What Unity's importers do to a vertex.
    static Vector3 Imported(Vector3 vertex) => vertex * new Vector3(-1, 1, 1);

    static Quaternion Advanced(Quaternion rotation, Vector3 turn) =>
        Quaternion.CreateFromAxisAngle(Vector3.Normalize(turn), turn.Length()) * rotation;

    static float Number() => (float)((2 * Seeded.NextDouble()) - 1);

    static Vector3 Any() => new Vector3(Number(), Number(), Number());

    static Quaternion AnyRotation() => Quaternion.Normalize(new Quaternion(Any(), Number()));
}
