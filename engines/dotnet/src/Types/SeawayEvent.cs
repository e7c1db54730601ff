using System.Text;
using static System.FormattableString;

namespace Seaway;

/// <summary>
/// Something that happened, or a message. A member that its kind does not use is zero. It may be
/// kept, but a message's data lasts only until another is taken from the same source.
/// </summary>
public struct SeawayEvent
{
    private readonly byte[]? data;
    private readonly Loan loan;
    internal sw_event raw;
    internal sw_event_detail detail;

    /// <summary>Its data goes to <c>buffer</c>, where no span can outlive the memory.</summary>
    internal unsafe SeawayEvent(sw_event* from, byte[]? buffer = null, Loan loan = default)
    {
        raw = *from;
        detail = Sized.Copy(from->detail);
        Name = new SeawayName(detail.name);
        data = detail.data_size > 0 ? buffer : null;
        this.loan = loan;
        if (data != null)
        {
            new ReadOnlySpan<byte>(detail.data, (int)detail.data_size).CopyTo(data);
        }
    }

    public readonly EventKind Kind => raw.kind;

    public readonly ulong Tick => raw.tick;

    public readonly ulong Body => raw.body;

    /// <summary>What the body touched or sensed; 0 for the ground.</summary>
    public readonly ulong Other => raw.other;

    public readonly ulong Joint => raw.joint;

    public readonly uint Water => raw.water;

    public readonly Double3 Position => raw.position;

    /// <summary>Relative to the water; for a contact, at which the two closed.</summary>
    public readonly float Speed => raw.speed;

    /// <summary>Of the disturbance.</summary>
    public readonly float Radius => raw.radius;

    /// <summary>In N s along the normal.</summary>
    public readonly float Impulse => detail.impulse;

    /// <summary>From the other towards the body.</summary>
    public readonly Float3 Normal => detail.normal;

    /// <summary>The position in the frames of the body and of the other.</summary>
    public readonly Pair<Double3> LocalPoints => detail.local_points;

    /// <summary>The index of the one that is flooding.</summary>
    public readonly int Interior => (int)detail.interior;

    /// <summary>Who joined, left, sent the message or gave the input.</summary>
    public readonly ulong Player => detail.player;

    public readonly ClientRole Role => (ClientRole)detail.role;

    /// <summary>Of the message or the channel.</summary>
    public SeawayName Name { get; }

    /// <summary>A message's bytes.</summary>
    public readonly ReadOnlySpan<byte> Data
    {
        get
        {
            if (data == null)
            {
                return default;
            }
            loan.Check();
            return data.AsSpan(0, (int)detail.data_size);
        }
    }

    /// <summary>What the player saw as it sent the message or pressed the button.</summary>
    public readonly TickTime Seen => detail.seen;

    /// <summary>The channel that an input changed.</summary>
    public readonly BodyChannel Channel => Kind != EventKind.Input
        ? default
        : new() { Name = Name, Kind = detail.channel_kind, Value = detail.value };

    /// <summary>That channel's index in its model.</summary>
    public readonly int ChannelIndex => (int)detail.channel;

    /// <summary>Of a button, since its last event.</summary>
    public readonly int Presses => (int)detail.presses;

    /// <summary>Why a player left; Ok if it chose to.</summary>
    public readonly SeawayStatus Reason => detail.reason;

    /// <summary>This join is not new, and tells who is there already.</summary>
    public readonly bool Present => detail.present != 0;

    /// <summary>Of a gap.</summary>
    public readonly ulong LastTick => detail.last_tick;

    /// <summary>A message's bytes as UTF-8, in a new string.</summary>
    public readonly string GetText() => Encoding.UTF8.GetString(Data);

    /// <summary>The same with no allocation. Returns how many characters it wrote.</summary>
    public readonly int CopyText(Span<char> text) => Utf8.Decode(Data, text);

    public override readonly string ToString() =>
        Invariant($"SeawayEvent {{ Kind = {Kind}, Tick = {Tick}, Body = {Body}, Other = {Other}, ")
        + Invariant($"Player = {Player}, Name = {Name}, Position = {Position} }}");
}
