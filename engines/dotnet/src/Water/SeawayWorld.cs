using System.Text;

namespace Seaway;

/// <summary>Compiled content, and the water that it describes.</summary>
public unsafe class SeawayWorld
{
    private readonly SeawayClient? client;

    /// <summary>The handle is the client's, if there is one, and otherwise the world's own.</summary>
    internal SeawayWorld(NativeHandle handle, SeawayClient? client)
    {
        Handle = handle;
        this.client = client;
        Water = new SeawayWater(this);
    }

    public SeawayWater Water { get; }

    /// <summary>Ticks a second.</summary>
    public uint TickRate
    {
        get
        {
            using var lease = Handle.Read();
            return sw_world_tick_rate(Pointer(lease));
        }
    }

    internal NativeHandle Handle { get; }

    internal TickTime RenderTime => client?.RenderTime
        ?? throw new InvalidOperationException("a world file has no render time; name a time");

    /// <summary>The latest model of that name, or 0.</summary>
    public ulong FindModel(string name)
    {
        using var lease = Handle.Read();
        fixed (byte* text = Utf8.Name(name, stackalloc byte[Utf8.Room]))
        {
            return sw_world_find_model(Pointer(lease), text);
        }
    }

    /// <summary>Null if there is no such model.</summary>
    public string? ModelName(ulong model)
    {
        using var lease = Handle.Read();
        return Utf8.Remember(sw_world_model_name(Pointer(lease), model));
    }

    /// <summary>
    /// What the world file says to draw for a model, or null. It is text from the server: check it
    /// before opening a file by it.
    /// </summary>
    public string? ModelArtwork(ulong model)
    {
        using var lease = Handle.Read();
        return Utf8.Remember(sw_world_model_artwork(Pointer(lease), model));
    }

    /// <summary>A model, a sea or a water, for <see cref="SeawayCommand.Define"/>.</summary>
    public byte[] Export(ContentKind kind, string name)
    {
        using var lease = Handle.Read();
        byte* bytes;
        nuint size;
        sw_error error;
        fixed (byte* text = Utf8.Name(name, default))
        {
            SeawayException.Check(sw_world_export(Pointer(lease), kind, text, &bytes, &size, &error), &error);
        }
        return new ReadOnlySpan<byte>(bytes, checked((int)size)).ToArray();
    }

    /// <summary>Any update may replace a client's world, so this is never kept.</summary>
    internal IntPtr Pointer(NativeHandle.Lease lease)
    {
        IntPtr world = client == null ? lease.Pointer : sw_client_world(lease.Pointer);
        return world != IntPtr.Zero
            ? world
            : throw new SeawayException(SeawayStatus.NotReady,
                "the client has no world; wait for IsReady, and follow the water or bodies");
    }
}

/// <summary>
/// A world read from a file. That takes the libseaway-client of a Linux installation: the
/// libraries for players have no importer, and refuse with Unsupported.
/// </summary>
public sealed unsafe class WorldFile : SeawayWorld, IDisposable
{
    private WorldFile(IntPtr world)
        : base(new NativeHandle(nameof(WorldFile), world, sw_world_destroy), null)
    {
        var warnings = new List<string>();
        for (byte* text; (text = sw_world_warning(world, (nuint)warnings.Count)) != null;)
        {
            warnings.Add(Encoding.UTF8.GetString(Utf8.Bytes(text)));
        }
        Warnings = warnings;
    }

    /// <summary>What loading found odd but could mend.</summary>
    public IReadOnlyList<string> Warnings { get; }

    public static WorldFile Load(string path)
    {
        IntPtr world;
        sw_error error;
        fixed (byte* name = Utf8.Require(path, default, nameof(path)))
        {
            SeawayException.Check(sw_world_load(name, &world, &error), &error);
        }
        return new WorldFile(world);
    }

    /// <summary>The path names the text in errors, and anchors the files that it names.</summary>
    public static WorldFile Parse(string text, string path = "world.yaml")
    {
        Span<byte> bytes = Utf8.Require(text, default, nameof(text));
        IntPtr world;
        sw_error error;
        fixed (byte* start = bytes, name = Utf8.Require(path, default, nameof(path)))
        {
            SeawayException.Check(sw_world_parse(start, (nuint)bytes.Length - 1, name, &world, &error), &error);
        }
        return new WorldFile(world);
    }

    public void Dispose() => Handle.Dispose();
}
