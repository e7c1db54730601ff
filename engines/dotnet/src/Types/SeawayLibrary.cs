namespace Seaway;

/// <summary>The native library's release and limits.</summary>
public static unsafe class SeawayLibrary
{
    /// <summary>Bytes of UTF-8 in a name.</summary>
    public const int MaxNameBytes = SW_NAME_SIZE - 1;
    public const int MaxMessageBytes = SW_MAX_MESSAGE_DATA;
    public const int MaxValueBytes = SW_MAX_VALUE_TEXT;
    public const int MaxChannels = SW_MAX_CHANNELS;

    /// <summary>Such as "1.0.0".</summary>
    public static string Release => Utf8.Remember(sw_version())!;

    /// <summary>A client predicts only if the server has the same one.</summary>
    public static uint SimulationRevision => sw_simulation_revision();

    /// <summary>As the tools and logs write it, such as "not_found".</summary>
    public static string Identifier(this SeawayStatus status) =>
        Utf8.Remember(sw_status_name(status))!;

    /// <summary>As a phrase for people.</summary>
    public static string Describe(this SeawayStatus status) =>
        Utf8.Remember(sw_status_description(status))!;
}
