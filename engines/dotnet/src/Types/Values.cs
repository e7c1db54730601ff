using static System.FormattableString;

namespace Seaway;

/// <summary>The world, a body or a player, as what has values.</summary>
public record struct ValueHolder(HolderKind Kind, ulong Id)
{
    public static ValueHolder World => new(HolderKind.World, 0);

    /// <summary>For <see cref="SeawayClient.ValuesOf"/>.</summary>
    public static ValueHolder EveryBody => Body(SW_EVERY_HOLDER);

    /// <inheritdoc cref="EveryBody"/>
    public static ValueHolder EveryPlayer => Player(SW_EVERY_HOLDER);

    public static ValueHolder Body(ulong id) => new(HolderKind.Body, id);

    public static ValueHolder Player(ulong id) => new(HolderKind.Player, id);
}

/// <summary>
/// One of the game's values, which reads as 0, false or "" in the kinds that it is not. It may be
/// kept, but read its text before the next update.
/// </summary>
public readonly unsafe struct GameValue
{
    private readonly sw_value raw;
    private readonly Loan loan;

    internal GameValue(sw_value* from, Loan loan)
    {
        raw = *from;
        this.loan = loan;
    }

    public ValueHolder Holder => new(raw.holder, raw.id);

    public SeawayName Name => raw.name;

    /// <summary>None if it is absent, or in a change, was removed.</summary>
    public ValueKind Kind => raw.type;

    public double Number => raw.number;

    public bool Boolean => raw.boolean != 0;

    /// <summary>It allocates only the first time that this text is seen.</summary>
    public string Text
    {
        get
        {
            if (raw.text_size == 0)
            {
                return "";
            }
            using var lease = loan.Read();
            return Utf8.Remember(Bytes);
        }
    }

    public Audience Audience => raw.audience;

    /// <summary>The first that showed it as it is.</summary>
    public ulong Tick => raw.tick;

    private ReadOnlySpan<byte> Bytes => new(raw.text, (int)raw.text_size);

    /// <summary>For text that keeps changing. Returns how many characters it wrote.</summary>
    public int CopyText(Span<char> text)
    {
        if (raw.text_size == 0)
        {
            return 0;
        }
        using var lease = loan.Read();
        return Utf8.Decode(Bytes, text);
    }

    /// <summary>The value alone, as for a label; "" if it is absent.</summary>
    public override string ToString() => Kind switch
    {
        ValueKind.Number => Invariant($"{Number}"),
        ValueKind.Boolean => Boolean ? "true" : "false",
        _ => Text,
    };
}
