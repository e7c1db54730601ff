namespace Seaway;

// The game's values. A client that follows bodies shows a change once the render time reaches it.
public sealed unsafe partial class SeawayClient
{
    /// <summary>What the last update changed, in order. One that is gone has no kind.</summary>
    public LentList<GameValue> ValueChanges
    {
        get
        {
            using var lease = handle.Read();
            nuint count;
            sw_value* changes = sw_client_value_changes(lease.Pointer, &count);
            return new(Frame.Lend(), changes, count,
                static (items, index, loan) => new GameValue((sw_value*)items + index, loan));
        }
    }

    /// <summary>A value that is absent has the kind None, and reads as 0, false and "".</summary>
    public GameValue GetValue(ValueHolder holder, string name)
    {
        using var lease = handle.Read();
        sw_value value;
        fixed (byte* text = Utf8.Name(name, stackalloc byte[Utf8.Room]))
        {
            return sw_client_value(lease.Pointer, holder.Kind, holder.Id, text, &value)
                ? new GameValue(&value, Frame.Lend())
                : default;
        }
    }

    public bool TryGetValue(ValueHolder holder, string name, out GameValue value)
    {
        value = GetValue(holder, name);
        return value.Kind != ValueKind.None;
    }

    /// <summary>In order of name. The holder may be EveryBody or EveryPlayer.</summary>
    public ClientSequence<GameValue> ValuesOf(ValueHolder holder) => new(this, NextValue, holder);

    private static bool NextValue(SeawayClient client, ref Walk walk, out GameValue value)
    {
        using var lease = walk.Frame.Read();
        nuint cursor = walk.Cursor;
        sw_value next;
        bool found = sw_client_next_value(lease.Pointer, walk.Holder.Kind, walk.Holder.Id, &cursor, &next);
        walk.Cursor = cursor;
        value = found ? new GameValue(&next, walk.Frame) : default;
        return found;
    }
}
