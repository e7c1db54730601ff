using System.Text;

namespace Seaway;

internal static unsafe class Utf8
{
    /// <summary>Bytes on the stack for Terminate, which any name fits.</summary>
    internal const int Room = 256;

    // Past either, the remembered strings are forgotten.
    private const int MostStrings = 32768;
    private const int MostCharacters = 1 << 21;

    private static readonly Dictionary<ulong, string> Remembered = new(1024);
    private static int characters;

    /// <summary>The text as a C string, in <c>room</c> if it fits. Null pins as NULL.</summary>
    internal static Span<byte> Terminate(string? text, Span<byte> room, string parameter)
    {
        if (text == null)
        {
            return default;
        }
        if (text.Contains('\0'))
        {
            throw new ArgumentException("the text holds a null character", parameter);
        }
        int size = Encoding.UTF8.GetByteCount(text);
        Span<byte> bytes = size < room.Length ? room[..(size + 1)] : new byte[size + 1];
        Encode(text, bytes);
        bytes[size] = 0;
        return bytes;
    }

    /// <summary>The same for text that must not be null.</summary>
    internal static Span<byte> Require(string? text, Span<byte> room, string parameter) =>
        Terminate(text ?? throw new ArgumentNullException(parameter), room, parameter);

    internal static Span<byte> Name(string? name, Span<byte> room) => Require(name, room, nameof(name));

    // Mono's overloads for spans allocate, and those for pointers refuse the NULL of an empty one.
    internal static int Encode(ReadOnlySpan<char> text, Span<byte> bytes)
    {
        fixed (char* from = text)
        fixed (byte* to = bytes)
        {
            return text.IsEmpty ? 0 : Encoding.UTF8.GetBytes(from, text.Length, to, bytes.Length);
        }
    }

    internal static int Decode(ReadOnlySpan<byte> bytes, Span<char> text)
    {
        fixed (byte* from = bytes)
        fixed (char* to = text)
        {
            int length = bytes.IsEmpty ? 0 : Encoding.UTF8.GetCharCount(from, bytes.Length);
            if (length > text.Length)
            {
                throw new ArgumentException(
                    $"the text has {length} characters, and there is room for {text.Length}");
            }
            return length == 0 ? 0 : Encoding.UTF8.GetChars(from, bytes.Length, to, length);
        }
    }

    /// <summary>A C string's bytes, without the terminator.</summary>
    internal static ReadOnlySpan<byte> Bytes(byte* text, int most = int.MaxValue)
    {
        int size = 0;
        while (text != null && size < most && text[size] != 0)
        {
            size++;
        }
        return new ReadOnlySpan<byte>(text, size);
    }

    internal static string? Remember(byte* text) => text == null ? null : Remember(Bytes(text));

    /// <summary>A string that is allocated only the first time that these bytes are seen.</summary>
    internal static string Remember(ReadOnlySpan<byte> bytes)
    {
        if (bytes.Length > SW_MAX_VALUE_TEXT)
        {
            return Encoding.UTF8.GetString(bytes);
        }
        Span<char> text = stackalloc char[bytes.Length];
        text = text[..Decode(bytes, text)];
        ulong hash = Hash(bytes);
        lock (Remembered)
        {
            if (Remembered.TryGetValue(hash, out string? known) && text.SequenceEqual(known))
            {
                return known;
            }
            characters += text.Length;
            if (Remembered.Count >= MostStrings || characters > MostCharacters)
            {
                Remembered.Clear();
                characters = text.Length;
            }
            return Remembered[hash] = text.ToString();
        }
    }

    /// <summary>FNV-1a.</summary>
    internal static ulong Hash(ReadOnlySpan<byte> bytes)
    {
        ulong hash = 14695981039346656037;
        foreach (byte each in bytes)
        {
            hash = (hash ^ each) * 1099511628211;
        }
        return hash;
    }
}
