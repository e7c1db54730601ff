namespace Seaway;

/// <summary>
/// Between Seaway's right-handed space and a left-handed one with y up, by negating x. Unity does
/// that to a mesh as it imports one, so a boat's artwork fits its body with no further turn. Each
/// conversion is its own inverse, so the same call serves both ways.
/// </summary>
public static class LeftHanded
{
    /// <summary>A point of the world, or of a body's own frame.</summary>
    public static Double3 Position(Double3 position) => position with { X = -position.X };

    /// <inheritdoc cref="Position(Double3)"/>
    public static Float3 Position(Float3 position) => Vector(position);

    public static DoubleXZ Column(DoubleXZ column) => column with { X = -column.X };

    /// <summary>A velocity, a normal, a force or an impulse.</summary>
    public static Float3 Vector(Float3 vector) => vector with { X = -vector.X };

    /// <summary>An angular velocity, a torque, or a hinge's axis, whose angles then keep their signs.</summary>
    public static Float3 Spin(Float3 spin) => new(spin.X, -spin.Y, -spin.Z);

    public static UnitQuaternion Rotation(UnitQuaternion rotation) =>
        new(rotation.X, -rotation.Y, -rotation.Z, rotation.W);

    public static RaySegment Ray(RaySegment ray) => new(Position(ray.From), Position(ray.To));

    /// <summary>Degrees about +y, such as a person's <c>facing</c>.</summary>
    public static double Yaw(double degrees) => -degrees;

    /// <summary>Degrees from +x towards +z, such as the wind's direction.</summary>
    public static double Direction(double degrees) => 180 - degrees;

    /// <summary>Only a person's move changes. A positive rudder turns to the right in both.</summary>
    public static BodyControls Controls(BodyControls controls) => controls with { Move = Vector(controls.Move) };

    /// <summary>Converts a mesh in place. Its winding is reversed, so that it still faces out.</summary>
    public static void Mesh(Span<Float3> vertices, Span<int> triangles, Span<Float3> normals = default)
    {
        Winding(triangles);
        foreach (ref Float3 vertex in vertices)
        {
            vertex = Position(vertex);
        }
        foreach (ref Float3 normal in normals)
        {
            normal = Vector(normal);
        }
    }

    /// <summary>Only the winding, for a mesh whose vertices are converted elsewhere.</summary>
    public static void Winding(Span<int> triangles)
    {
        if (triangles.Length % 3 != 0)
        {
            throw new ArgumentException($"{triangles.Length} indices are not whole triangles", nameof(triangles));
        }
        for (int i = 0; i < triangles.Length; i += 3)
        {
            (triangles[i + 1], triangles[i + 2]) = (triangles[i + 2], triangles[i + 1]);
        }
    }

    /// <summary>Converts every member that has a direction.</summary>
    public static DrawnBody Convert(DrawnBody body)
    {
        body.raw.position = Position(body.Position);
        body.raw.rotation = Rotation(body.Rotation);
        body.raw.body.state = Convert(body.State);
        return body;
    }

    public static BodyState Convert(BodyState state) => state with
    {
        Position = Position(state.Position),
        Rotation = Rotation(state.Rotation),
        Velocity = Vector(state.Velocity),
        Spin = Spin(state.Spin),
        Controls = Controls(state.Controls),
        DeckPosition = Position(state.DeckPosition),
        DeckRotation = Rotation(state.DeckRotation),
    };

    public static BodyPose Convert(BodyPose pose) => pose with
    {
        Position = Position(pose.Position),
        Rotation = Rotation(pose.Rotation),
        Velocity = Vector(pose.Velocity),
        Spin = Spin(pose.Spin),
    };

    public static DrawnJoint Convert(DrawnJoint joint) => joint with { Ends = Positions(joint.Ends) };

    public static JointState Convert(JointState joint) => joint with { Ends = Positions(joint.Ends) };

    public static HullHole Convert(HullHole hole) => hole with { At = Position(hole.At) };

    public static NamedForce Convert(NamedForce force) =>
        force with { Force = Vector(force.Force), Torque = Spin(force.Torque) };

    public static WaterSample Convert(WaterSample sample) =>
        sample with { Normal = Vector(sample.Normal), Velocity = Vector(sample.Velocity) };

    public static RayHit Convert(RayHit hit)
    {
        hit.raw.position = Position(hit.Position);
        hit.raw.normal = Vector(hit.Normal);
        hit.LocalPoint = hit.LocalPoint is Double3 point ? Position(point) : null;
        return hit;
    }

    public static SeawayEvent Convert(SeawayEvent happened)
    {
        happened.raw.position = Position(happened.Position);
        happened.detail.normal = Vector(happened.Normal);
        happened.detail.local_points = Positions(happened.LocalPoints);
        return happened;
    }

    private static Pair<Double3> Positions(Pair<Double3> pair) => new(Position(pair.First), Position(pair.Second));
}
