namespace Seaway;

// Each request returns a ticket, and later gets exactly one reply that repeats it.
public sealed unsafe partial class SeawayClient
{
    private readonly Lender replies;

    // What each query that awaits its reply asked, which gives the type of its answers.
    private readonly Dictionary<ulong, QueryKind> asked = new(256);

    /// <summary>Questions for the server.</summary>
    public ServerQueries Ask => new(this);

    /// <summary>Changes the world. Most commands take an admin.</summary>
    public ulong Command(in SeawayCommand command)
    {
        sw_command raw = command.raw;
        if (raw.size == 0)
        {
            throw new ArgumentException("make a command with a method of SeawayCommand", nameof(command));
        }
        using var lease = handle.Write();
        Span<byte> room = stackalloc byte[command.Text == null ? 0 : SW_MAX_VALUE_TEXT + 1];
        fixed (byte* text = Utf8.Terminate(command.Text, room, nameof(command)))
        fixed (byte* content = command.Content.Span)
        {
            if (raw.kind == CommandKind.SetValue)
            {
                raw.@as.set_value.text = text;
            }
            else if (raw.kind == CommandKind.Define)
            {
                raw.@as.content.bytes = content;
                raw.@as.content.size = (nuint)command.Content.Length;
            }
            ulong ticket;
            sw_error error;
            SeawayException.Check(
                sw_client_command(lease.Pointer, &raw, (uint)command.Flags, &ticket, &error), &error);
            return ticket;
        }
    }

    /// <summary>Sets what a player has of a body; None takes it all back. Admins only.</summary>
    public ulong Grant(ulong player, ulong body, GrantRights rights = GrantRights.Steer)
    {
        using var lease = handle.Write();
        ulong ticket;
        sw_error error;
        SeawayException.Check(sw_client_grant(lease.Pointer, player, body, (uint)rights, &ticket, &error), &error);
        return ticket;
    }

    /// <summary>
    /// Sets how far a player sees, where 0 is the world's <c>sight</c>, and a point that it sees
    /// around, beside its bodies. Admins only.
    /// </summary>
    public ulong SetSight(ulong player, double range = 0, Double3? at = null)
    {
        using var lease = handle.Write();
        Double3 point = at.GetValueOrDefault();
        double* given = at.HasValue ? (double*)&point : null;
        ulong ticket;
        sw_error error;
        SeawayException.Check(sw_client_set_sight(lease.Pointer, player, given, range, &ticket, &error), &error);
        return ticket;
    }

    /// <summary>Hides a body from a player, or stops hiding it. Admins only.</summary>
    public ulong Hide(ulong player, ulong body, bool hidden = true)
    {
        using var lease = handle.Write();
        ulong ticket;
        sw_error error;
        SeawayException.Check(sw_client_hide(lease.Pointer, player, body, hidden, &ticket, &error), &error);
        return ticket;
    }

    /// <summary>Ends a player's connections, and takes its tokens and bodies. Admins only.</summary>
    public ulong Kick(ulong player)
    {
        using var lease = handle.Write();
        ulong ticket;
        sw_error error;
        SeawayException.Check(sw_client_kick(lease.Pointer, player, &ticket, &error), &error);
        return ticket;
    }

    /// <summary>
    /// Takes the replies, oldest first. Take them in every frame, since they pile up. One with
    /// ticket 0 refuses this client's controls, or tells of dropped messages.
    /// </summary>
    public ClientSequence<ServerReply> TakeReplies() => new(this, NextReply);

    /// <summary>The name of a water that an answer has mentioned, or null. It needs no world.</summary>
    public string? AnsweredWaterName(uint water)
    {
        using var lease = handle.Read();
        return Utf8.Remember(sw_client_water_name(lease.Pointer, water));
    }

    internal ulong Query<T>(sw_query query, ReadOnlySpan<T> items)
        where T : unmanaged
    {
        using var lease = handle.Write();
        fixed (T* numbers = items)
        {
            query.numbers = (double*)numbers;
            query.count = (nuint)items.Length;
            ulong ticket;
            sw_error error;
            SeawayException.Check(sw_client_query(lease.Pointer, &query, &ticket, &error), &error);
            asked.Add(ticket, query.kind);
            return ticket;
        }
    }

    private static bool NextReply(SeawayClient client, ref Walk walk, out ServerReply reply)
    {
        using var lease = client.handle.Write();
        sw_reply next;
        if (!sw_client_next_reply(lease.Pointer, &next))
        {
            reply = default;
            return false;
        }
        client.replies.Recall();
        QueryKind? kind = client.asked.Remove(next.ticket, out QueryKind found) ? found : null;
        reply = new ServerReply(&next, kind, client.replies.Lend());
        return true;
    }
}
