using System.Text;

namespace Seaway;

/// <summary>
/// A name of up to 63 bytes of UTF-8, held in place. Comparing it with a string allocates nothing,
/// and converting it to one allocates only the first time that the name is seen.
/// </summary>
public unsafe struct SeawayName : IEquatable<SeawayName>
{
    private fixed byte bytes[SW_NAME_SIZE];

    /// <summary>Null is the empty name.</summary>
    public SeawayName(string? name)
    {
        this = default;
        if (name == null)
        {
            return;
        }
        if (Encoding.UTF8.GetByteCount(name) > SeawayLibrary.MaxNameBytes)
        {
            throw new ArgumentException(
                $"\"{name}\" is over the limit of {SeawayLibrary.MaxNameBytes} bytes for a name");
        }
        fixed (byte* to = bytes)
        {
            Utf8.Terminate(name, new Span<byte>(to, SW_NAME_SIZE), nameof(name));
        }
    }

    internal SeawayName(byte* text)
    {
        this = default;
        fixed (byte* to = bytes)
        {
            Utf8.Bytes(text, SeawayLibrary.MaxNameBytes).CopyTo(new Span<byte>(to, SW_NAME_SIZE));
        }
    }

    public readonly bool IsEmpty => bytes[0] == 0;

    public static implicit operator string(SeawayName name) => name.ToString();

    public static bool operator ==(SeawayName left, SeawayName right) => left.Equals(right);

    public static bool operator !=(SeawayName left, SeawayName right) => !left.Equals(right);

    public static bool operator ==(SeawayName left, string? right) => left.Equals(right);

    public static bool operator !=(SeawayName left, string? right) => !left.Equals(right);

    public static bool operator ==(string? left, SeawayName right) => right.Equals(left);

    public static bool operator !=(string? left, SeawayName right) => !right.Equals(left);

    public readonly bool Equals(SeawayName other)
    {
        fixed (byte* own = bytes)
        {
            return Used(own).SequenceEqual(Used(other.bytes));
        }
    }

    public readonly bool Equals(string? other)
    {
        Span<char> text = stackalloc char[SW_NAME_SIZE];
        fixed (byte* own = bytes)
        {
            return other != null && text[..Utf8.Decode(Used(own), text)].SequenceEqual(other);
        }
    }

    public override readonly bool Equals(object? obj) => obj is SeawayName other && Equals(other);

    public override readonly int GetHashCode()
    {
        fixed (byte* own = bytes)
        {
            return Utf8.Hash(Used(own)).GetHashCode();
        }
    }

    public override readonly string ToString()
    {
        fixed (byte* own = bytes)
        {
            return Utf8.Remember(Used(own));
        }
    }

    private static ReadOnlySpan<byte> Used(byte* name) => Utf8.Bytes(name, SW_NAME_SIZE);
}
