namespace Seaway;

// Entries on the water's timeline. Each blends in `over` so many seconds.
public partial struct SeawayCommand
{
    /// <summary>Blends a water to another sea, or with null to stillness.</summary>
    public static SeawayCommand Weather(string water, string? sea, double? over = null)
    {
        SeawayCommand command = Change(ChangeKind.Weather, water, over);
        command.raw.@as.change.sea = new SeawayName(sea);
        return command;
    }

    /// <param name="direction">Where it blows to, in degrees from +x towards +z.</param>
    public static SeawayCommand Wind(double speed, double direction, double? over = null)
    {
        SeawayCommand command = Change(ChangeKind.Wind, null, over);
        command.raw.@as.change.speed = speed;
        command.raw.@as.change.direction = direction;
        return command;
    }

    /// <param name="period">Seconds from one high water to the next.</param>
    /// <param name="phase">In degrees.</param>
    public static SeawayCommand Tide(
        string water, double amplitude, double? period = null, double phase = 0, double? over = null)
    {
        SeawayCommand command = Change(ChangeKind.Tide, water, over);
        ref sw_change change = ref command.raw.@as.change;
        change.amplitude = amplitude;
        change.period = period ?? change.period;
        change.phase = phase;
        return command;
    }

    public static SeawayCommand Level(string water, double level, double? over = null)
    {
        SeawayCommand command = Change(ChangeKind.Level, water, over);
        command.raw.@as.change.level = level;
        return command;
    }

    /// <summary>A travelling disc whose waves are <paramref name="gain"/> times as high.</summary>
    public static SeawayCommand Storm(
        string water, DoubleXZ at, double radius, DoubleXZ velocity = default, double? gain = null,
        double? duration = null, double? over = null)
    {
        SeawayCommand command = Change(ChangeKind.Storm, water, over);
        ref sw_change change = ref command.raw.@as.change;
        change.at = at;
        change.radius = radius;
        change.velocity = velocity;
        change.gain = gain ?? change.gain;
        change.duration = duration ?? change.duration;
        return command;
    }

    /// <summary>Makes a water appear that is already defined.</summary>
    public static SeawayCommand AddWater(string water) => Change(ChangeKind.Add, water, null);

    public static SeawayCommand RemoveWater(string water) => Change(ChangeKind.Remove, water, null);

    private static SeawayCommand Change(ChangeKind kind, string? water, double? over)
    {
        var command = new SeawayCommand(CommandKind.ChangeWater);
        ref sw_change change = ref command.raw.@as.change;
        change.kind = kind;
        change.water = new SeawayName(water);
        change.over = over ?? change.over;
        return command;
    }
}
