using System.Buffers;
using System.Text;

namespace Seaway;

/// <summary>Who gets a message. The default is the game; only admins may name another.</summary>
public readonly struct MessageTarget
{
    private MessageTarget(Recipient to, ulong player = 0, string? team = null)
    {
        To = to;
        PlayerId = player;
        TeamName = team;
    }

    public static MessageTarget All => new(Recipient.All);

    internal Recipient To { get; }

    internal ulong PlayerId { get; }

    internal string? TeamName { get; }

    /// <summary>An admin may send in a player's name.</summary>
    public static MessageTarget Game(ulong sender = 0) => new(Recipient.Game, sender);

    public static MessageTarget Player(ulong player) => new(Recipient.Player, player);

    /// <summary>Every player whose value "team" is this. Write a number out, as "2".</summary>
    public static MessageTarget Team(string team) =>
        new(Recipient.Team, team: team ?? throw new ArgumentNullException(nameof(team)));
}

// Messages to and from the game, and the feed of all events for a game's own server.
public sealed unsafe partial class SeawayClient
{
    private readonly Inbox messages;
    private readonly Inbox feed;

    /// <summary>The place after all that TakeFeed has given. It may be stored.</summary>
    public FeedCursor FeedCursor
    {
        get
        {
            using var lease = handle.Read();
            FeedCursor cursor;
            sw_client_feed_cursor(lease.Pointer, &cursor);
            return cursor;
        }
    }

    /// <summary>
    /// Sends a message, stamped with the render time, and returns the ticket of its reply. An
    /// unreliable one may be lost or overtaken, and gets no reply and ticket 0.
    /// </summary>
    public ulong Send(
        string name, ReadOnlySpan<byte> data = default, MessageTarget to = default, bool unreliable = false)
    {
        using var lease = handle.Write();
        fixed (byte* text = Utf8.Name(name, stackalloc byte[Utf8.Room]))
        fixed (byte* team = Utf8.Terminate(to.TeamName, stackalloc byte[Utf8.Room], nameof(to)))
        fixed (byte* bytes = data)
        {
            sw_game_message message;
            sw_game_message_init(&message, (uint)sizeof(sw_game_message));
            message.to = to.To;
            message.player = to.PlayerId;
            message.team = team;
            message.name = text;
            message.data = bytes;
            message.data_size = (nuint)data.Length;
            message.unreliable = (byte)(unreliable ? 1 : 0);
            ulong ticket;
            sw_error error;
            SeawayException.Check(sw_client_send(lease.Pointer, &message, &ticket, &error), &error);
            return ticket;
        }
    }

    /// <summary>The same with text, which goes as UTF-8.</summary>
    public ulong Send(string name, ReadOnlySpan<char> text, MessageTarget to = default, bool unreliable = false)
    {
        byte[] bytes = ArrayPool<byte>.Shared.Rent(Encoding.UTF8.GetMaxByteCount(text.Length));
        try
        {
            return Send(name, bytes.AsSpan(0, Utf8.Encode(text, bytes)), to, unreliable);
        }
        finally
        {
            ArrayPool<byte>.Shared.Return(bytes);
        }
    }

    /// <summary>Takes the game's messages to this client, oldest first.</summary>
    public ClientSequence<SeawayEvent> TakeMessages() => new(this, NextMessage);

    /// <summary>
    /// Asks for the feed: these kinds of event, or with none all, from the whole world. It starts
    /// at the next tick, or at a cursor. Admins only.
    /// </summary>
    public void Subscribe(ReadOnlySpan<EventKind> kinds = default, FeedCursor? from = null)
    {
        ulong bits = 0;
        foreach (EventKind kind in kinds)
        {
            bits |= (uint)kind < 64 ? 1UL << (int)kind : throw new ArgumentOutOfRangeException(nameof(kinds));
        }
        using var lease = handle.Write();
        FeedCursor cursor = from.GetValueOrDefault();
        sw_error error;
        SeawayException.Check(
            sw_client_subscribe(lease.Pointer, bits, from.HasValue ? &cursor : null, &error), &error);
    }

    /// <summary>Takes the feed's events, in order and once each.</summary>
    public ClientSequence<SeawayEvent> TakeFeed() => new(this, NextOfFeed);

    private static bool NextMessage(SeawayClient client, ref Walk walk, out SeawayEvent message)
    {
        using var lease = client.handle.Write();
        sw_event next;
        bool found = sw_client_next_message(lease.Pointer, &next);
        message = found ? client.messages.Take(&next) : default;
        return found;
    }

    private static bool NextOfFeed(SeawayClient client, ref Walk walk, out SeawayEvent taken)
    {
        using var lease = client.handle.Write();
        sw_event next;
        bool found = sw_client_next_feed_event(lease.Pointer, &next);
        taken = found ? client.feed.Take(&next) : default;
        return found;
    }

    /// <summary>Holds the data of the message that was last taken.</summary>
    private sealed class Inbox
    {
        private readonly byte[] data = new byte[SW_MAX_MESSAGE_DATA];
        private readonly Lender lender;

        internal Inbox(NativeHandle handle) => lender = new Lender(
            handle, "a message's data lasts only until another is taken; copy it with Data.ToArray()");

        internal SeawayEvent Take(sw_event* taken)
        {
            lender.Recall();
            return new SeawayEvent(taken, data, lender.Lend());
        }
    }
}
