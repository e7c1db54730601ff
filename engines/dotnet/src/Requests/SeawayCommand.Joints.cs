namespace Seaway;

// Joints. Points and axes are in the world as the bodies lie then, unless `local` says otherwise.
public partial struct SeawayCommand
{
    /// <summary>Joins two bodies, or with 0 one to the world. The reply's Id is the joint.</summary>
    /// <param name="at">The pivot, or a rope's end on the first body.</param>
    /// <param name="to">A rope's other end.</param>
    /// <param name="local">Which of those and the axis are in a body's frame, not the world's.</param>
    /// <param name="length">A rope's; 0 is the distance between its ends.</param>
    /// <param name="breakingForce">0 is unbreakable.</param>
    /// <param name="stiffness">A rope's, in N/m.</param>
    /// <param name="axis">A hinge's.</param>
    /// <param name="limits">A hinge's least and greatest angle, in degrees.</param>
    public static SeawayCommand Join(
        JointKind kind, ulong body, ulong other, Double3 at, Double3 to = default,
        JointFrames local = JointFrames.None, float length = 0, float breakingForce = 0, float stiffness = 0,
        Float3? axis = null, Pair<float> limits = default, float motorSpeed = 0, float motorTorque = 0)
    {
        var command = new SeawayCommand(CommandKind.Join);
        ref sw_joint_def joint = ref command.raw.@as.joint;
        joint.kind = kind;
        joint.bodies = new(body, other);
        joint.at = at;
        joint.to = to;
        joint.local = (uint)local;
        joint.length = length;
        joint.breaking_force = breakingForce;
        joint.stiffness = stiffness;
        joint.axis = axis ?? joint.axis;
        joint.limits = limits;
        joint.motor_speed = motorSpeed;
        joint.motor_torque = motorTorque;
        return command;
    }

    public static SeawayCommand Unjoin(ulong joint)
    {
        var command = new SeawayCommand(CommandKind.Unjoin);
        command.raw.@as.joint_id = joint;
        return command;
    }

    /// <summary>Winds a rope to that length. A speed of 0 stops it; it stalls at a force.</summary>
    public static SeawayCommand Winch(ulong joint, float length, float speed, float force = 0)
    {
        var command = new SeawayCommand(CommandKind.Winch);
        command.raw.@as.winch = new sw_winch { joint = joint, length = length, speed = speed, force = force };
        return command;
    }

    /// <summary>Drives a hinge, in degrees a second and at most so many N m. At 0 it brakes.</summary>
    public static SeawayCommand Motor(ulong joint, float speed, float torque)
    {
        var command = new SeawayCommand(CommandKind.Motor);
        command.raw.@as.motor = new sw_motor { joint = joint, speed = speed, torque = torque };
        return command;
    }
}
