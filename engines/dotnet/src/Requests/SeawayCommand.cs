namespace Seaway;

/// <summary>
/// A change to the world, for <see cref="SeawayClient.Command"/>. The static methods make them. A
/// null argument leaves the library's default.
/// </summary>
public unsafe partial struct SeawayCommand
{
    internal sw_command raw;

    private SeawayCommand(CommandKind kind, ulong body = 0)
    {
        this = default;
        fixed (sw_command* command = &raw)
        {
            sw_command_init(command, (uint)sizeof(sw_command), kind);
        }
        raw.body = body;
    }

    public readonly CommandKind Kind => raw.kind;

    /// <summary>A value's, which is pinned only while the command is given.</summary>
    internal string? Text { get; private set; }

    /// <summary>Likewise, what is defined.</summary>
    internal ReadOnlyMemory<byte> Content { get; private set; }

    internal CommandFlags Flags { get; private set; }

    /// <summary>The same command for a later tick. A change to the water starts then.</summary>
    public readonly SeawayCommand AtTick(ulong tick)
    {
        SeawayCommand command = this;
        (Kind == CommandKind.ChangeWater ? ref command.raw.@as.change.tick : ref command.raw.tick) = tick;
        return command;
    }

    /// <summary>The same command in a player's name. Admins only.</summary>
    public readonly SeawayCommand AsPlayer(ulong player)
    {
        SeawayCommand command = this;
        command.raw.source = player;
        command.Flags |= CommandFlags.AsPlayer;
        return command;
    }

    /// <summary>The same command, replied to only once it is safe in the server's recording.</summary>
    public readonly SeawayCommand Durable() => this with { Flags = Flags | CommandFlags.Durable };

    /// <summary>The reply's Id is the new body.</summary>
    /// <param name="water">The only water that acts on it.</param>
    /// <param name="region">The region that it is pinned to.</param>
    /// <param name="cohesion">Bodies of one group share an authority.</param>
    public static SeawayCommand Spawn(
        string model, Double3 position, UnitQuaternion? rotation = null, Float3 velocity = default,
        Float3 spin = default, string? name = null, BodyMotion motion = BodyMotion.Dynamic,
        BodyControls controls = default, float? gravityScale = null, string? water = null, string? region = null,
        string? cohesion = null)
    {
        var command = new SeawayCommand(CommandKind.Spawn);
        ref sw_spawn spawn = ref command.raw.@as.spawn;
        spawn.model = new SeawayName(model);
        spawn.name = new SeawayName(name);
        spawn.water = new SeawayName(water);
        spawn.region = new SeawayName(region);
        spawn.cohesion = new SeawayName(cohesion);
        spawn.position = position;
        spawn.rotation = rotation ?? spawn.rotation;
        spawn.velocity = velocity;
        spawn.spin = spin;
        spawn.gravity_scale = gravityScale ?? spawn.gravity_scale;
        spawn.motion = motion;
        spawn.controls = controls;
        return command;
    }

    public static SeawayCommand Remove(ulong body) => new(CommandKind.Remove, body);

    /// <summary>In N and N m, for one tick. It acts at a world point, or the centre of mass.</summary>
    public static SeawayCommand Force(ulong body, Float3 linear, Float3 angular = default, Double3? at = null) =>
        Push(CommandKind.Force, body, linear, angular, at);

    /// <summary>The same in N s and N m s.</summary>
    public static SeawayCommand Impulse(ulong body, Float3 linear, Float3 angular = default, Double3? at = null) =>
        Push(CommandKind.Impulse, body, linear, angular, at);

    /// <summary>Sets what is given. A teleport takes along what is joined, and is not smoothed.</summary>
    public static SeawayCommand Place(
        ulong body, Double3? position = null, UnitQuaternion? rotation = null, Float3? velocity = null,
        Float3? spin = null, bool teleport = false)
    {
        var command = new SeawayCommand(CommandKind.Place, body);
        ref sw_place place = ref command.raw.@as.place;
        place.position = position ?? place.position;
        place.rotation = rotation ?? place.rotation;
        place.velocity = velocity ?? place.velocity;
        place.spin = spin ?? place.spin;
        place.set = (uint)((position.HasValue ? PlaceParts.Position : 0)
            | (rotation.HasValue ? PlaceParts.Rotation : 0)
            | (velocity.HasValue ? PlaceParts.Velocity : 0)
            | (spin.HasValue ? PlaceParts.Spin : 0));
        place.teleport = (byte)(teleport ? 1 : 0);
        return command;
    }

    public static SeawayCommand Motion(ulong body, BodyMotion motion)
    {
        var command = new SeawayCommand(CommandKind.Motion, body);
        command.raw.@as.motion = motion;
        return command;
    }

    public static SeawayCommand GravityScale(ulong body, float scale) =>
        Number(CommandKind.GravityScale, body, scale);

    /// <summary>0 restores the model's.</summary>
    public static SeawayCommand Mass(ulong body, float kilograms) => Number(CommandKind.Mass, body, kilograms);

    /// <summary>Sets controls that stay. For a player's own boat, use Steer.</summary>
    public static SeawayCommand Controls(ulong body, BodyControls controls)
    {
        var command = new SeawayCommand(CommandKind.Controls, body);
        command.raw.@as.controls = controls;
        return command;
    }

    /// <summary>Sets its first channels. Here a button is given as its count.</summary>
    public static SeawayCommand Channels(ulong body, ReadOnlySpan<ChannelInput> channels)
    {
        if (channels.Length > SW_MAX_CHANNELS)
        {
            throw new ArgumentException($"a body has at most {SW_MAX_CHANNELS} channels", nameof(channels));
        }
        var command = new SeawayCommand(CommandKind.Channels, body);
        command.raw.@as.channels.count = (uint)channels.Length;
        for (int i = 0; i < channels.Length; i++)
        {
            command.raw.@as.channels.values[i] = channels[i].Value;
        }
        return command;
    }

    public static SeawayCommand Model(ulong body, string model) => Named(CommandKind.Model, body, model);

    /// <summary>Gives every body of a model its latest version.</summary>
    public static SeawayCommand UpdateBodies(string model) => Named(CommandKind.UpdateBodies, 0, model);

    /// <summary>Lets only that water act on it, or with null any.</summary>
    public static SeawayCommand BindWater(ulong body, string? water) => Named(CommandKind.BindWater, body, water);

    /// <summary>Pins it to a region, or with null unpins it.</summary>
    public static SeawayCommand Pin(ulong body, string? region) => Named(CommandKind.Pin, body, region);

    /// <summary>Puts it in a group that shares an authority, or with null in none.</summary>
    public static SeawayCommand Cohesion(ulong body, string? group) => Named(CommandKind.Cohesion, body, group);

    /// <summary>Puts it on a deck where it stands, or with 0 takes it off.</summary>
    public static SeawayCommand Board(ulong body, ulong carrier)
    {
        var command = new SeawayCommand(CommandKind.Board, body);
        command.raw.@as.carrier = carrier;
        return command;
    }

    /// <summary>Makes a hole of so many m2, at a point of the world, or if local of the body.</summary>
    /// <param name="interior">The one that it opens, if not the nearest.</param>
    /// <param name="to">Another interior, or "outside".</param>
    public static SeawayCommand Hole(
        ulong body, Double3 at, float area, bool local = false, string? interior = null, string? to = null)
    {
        var command = new SeawayCommand(CommandKind.Hole, body);
        ref sw_hole_def hole = ref command.raw.@as.hole;
        hole.at = at;
        hole.area = area;
        hole.local = (byte)(local ? 1 : 0);
        hole.interior = new SeawayName(interior);
        hole.to = new SeawayName(to);
        return command;
    }

    /// <summary>Closes the nearest hole within the radius. The water stays.</summary>
    public static SeawayCommand Patch(ulong body, Double3 at, float? radius = null, bool local = false)
    {
        var command = new SeawayCommand(CommandKind.Patch, body);
        ref sw_hole_patch patch = ref command.raw.@as.patch;
        patch.at = at;
        patch.radius = radius ?? patch.radius;
        patch.local = (byte)(local ? 1 : 0);
        return command;
    }

    /// <summary>Adds a model, a sea or a water, from <see cref="SeawayWorld.Export"/>.</summary>
    public static SeawayCommand Define(ReadOnlyMemory<byte> content) =>
        new(CommandKind.Define) { Content = content };

    public static SeawayCommand SetValue(
        ValueHolder holder, string name, double number, Audience audience = Audience.Same)
    {
        SeawayCommand command = Value(holder, name, ValueKind.Number, audience);
        command.raw.@as.set_value.number = number;
        return command;
    }

    public static SeawayCommand SetValue(
        ValueHolder holder, string name, bool boolean, Audience audience = Audience.Same)
    {
        SeawayCommand command = Value(holder, name, ValueKind.Boolean, audience);
        command.raw.@as.set_value.boolean = (byte)(boolean ? 1 : 0);
        return command;
    }

    public static SeawayCommand SetValue(
        ValueHolder holder, string name, string text, Audience audience = Audience.Same)
    {
        SeawayCommand command = Value(holder, name, ValueKind.Text, audience);
        command.Text = text ?? throw new ArgumentNullException(nameof(text));
        return command;
    }

    /// <summary>Adds to a number, which counts as 0 if it is absent. No increment is lost to another.</summary>
    public static SeawayCommand IncrementValue(
        ValueHolder holder, string name, double amount = 1, Audience audience = Audience.Same)
    {
        SeawayCommand command = SetValue(holder, name, amount, audience);
        command.raw.@as.set_value.increment = 1;
        return command;
    }

    public static SeawayCommand RemoveValue(ValueHolder holder, string name) => string.IsNullOrEmpty(name)
        ? throw new ArgumentException("name a value; ClearValues removes them all", nameof(name))
        : Value(holder, name, ValueKind.None, Audience.Same);

    public static SeawayCommand ClearValues(ValueHolder holder) => Value(holder, "", ValueKind.None, Audience.Same);

    private static SeawayCommand Value(ValueHolder holder, string name, ValueKind kind, Audience audience)
    {
        var command = new SeawayCommand(CommandKind.SetValue);
        ref sw_value value = ref command.raw.@as.set_value;
        (value.holder, value.id) = holder;
        value.name = new SeawayName(name);
        value.type = kind;
        value.audience = audience;
        return command;
    }

    private static SeawayCommand Push(CommandKind kind, ulong body, Float3 linear, Float3 angular, Double3? at)
    {
        var command = new SeawayCommand(kind, body);
        ref sw_push push = ref command.raw.@as.push;
        push.linear = linear;
        push.angular = angular;
        push.at = at.GetValueOrDefault();
        push.at_point = (byte)(at.HasValue ? 1 : 0);
        return command;
    }

    private static SeawayCommand Number(CommandKind kind, ulong body, float value)
    {
        var command = new SeawayCommand(kind, body);
        command.raw.@as.value = value;
        return command;
    }

    private static SeawayCommand Named(CommandKind kind, ulong body, string? name)
    {
        var command = new SeawayCommand(kind, body);
        command.raw.@as.name = new SeawayName(name);
        return command;
    }
}
