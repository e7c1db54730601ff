using System.Text;

namespace Seaway;

/// <summary>What a join token says.</summary>
public sealed class TokenClaims
{
    public ClientRole Role { get; set; } = ClientRole.Player;

    /// <summary>Below 2^53; 0 lets the server choose.</summary>
    public ulong Player { get; set; }

    /// <summary>Kept to the second. An hour after these claims were made, unless it is set.</summary>
    public DateTimeOffset Expires { get; set; } = DateTimeOffset.UtcNow.AddHours(1);

    /// <summary>Up to 8 bodies that it may steer.</summary>
    public IList<ulong> Steers { get; } = new List<ulong>();

    /// <summary>Up to 8 bodies that it sees at any distance.</summary>
    public IList<ulong> Sees { get; } = new List<ulong>();

    /// <summary>It admits any number of clients, not just the first.</summary>
    public bool Reusable { get; set; }

    /// <summary>It admits only to servers of this name; "" to those with none.</summary>
    public string Match { get; set; } = "";
}

/// <summary>For the backend that admits players. Never ship the key in a game.</summary>
public static unsafe class JoinTokens
{
    /// <summary>Reads a key file, such as <c>seaway token --new-key</c> writes.</summary>
    public static byte[] LoadKey(string path)
    {
        byte[] key = new byte[SW_KEY_SIZE];
        sw_error error;
        fixed (byte* text = Utf8.Require(path, default, nameof(path)), bytes = key)
        {
            SeawayException.Check(sw_key_load(text, bytes, &error), &error);
        }
        return key;
    }

    /// <summary>The token holds a secret: treat it as a password.</summary>
    public static string Make(ReadOnlySpan<byte> key, TokenClaims claims)
    {
        _ = claims ?? throw new ArgumentNullException(nameof(claims));
        if (Math.Max(claims.Steers.Count, claims.Sees.Count) > SW_TOKEN_BODIES)
        {
            throw new ArgumentException(
                $"a token steers at most {SW_TOKEN_BODIES} bodies, and sees as many; grant the rest", nameof(claims));
        }
        sw_token_def def = Default();
        def.role = claims.Role;
        def.player = claims.Player;
        def.expires = Seconds(claims.Expires);
        def.reusable = (byte)(claims.Reusable ? 1 : 0);
        def.match = new SeawayName(claims.Match);
        for (int i = 0; i < SW_TOKEN_BODIES; i++)
        {
            def.steers[i] = claims.Steers.ElementAtOrDefault(i);
            def.sees[i] = claims.Sees.ElementAtOrDefault(i);
        }
        byte* token = stackalloc byte[SW_TOKEN_SIZE];
        sw_error error;
        fixed (byte* bytes = Checked(key))
        {
            SeawayException.Check(sw_token_make(bytes, &def, token, &error), &error);
        }
        return Encoding.UTF8.GetString(Utf8.Bytes(token));
    }

    /// <summary>Throws if it is forged or has expired. The caller judges its Match.</summary>
    public static TokenClaims Verify(ReadOnlySpan<byte> key, string token, DateTimeOffset? now = null)
    {
        sw_token_def def = Default();
        sw_error error;
        fixed (byte* bytes = Checked(key), text = Utf8.Require(token, default, nameof(token)))
        {
            ulong seconds = Seconds(now ?? DateTimeOffset.UtcNow);
            SeawayException.Check(sw_token_verify(bytes, text, seconds, &def, &error), &error);
        }
        var claims = new TokenClaims
        {
            Role = def.role,
            Player = def.player,
            Expires = DateTimeOffset.FromUnixTimeSeconds((long)Math.Min(def.expires, Seconds(DateTimeOffset.MaxValue))),
            Reusable = def.reusable != 0,
            Match = def.match,
        };
        AddBodies(def.steers, claims.Steers);
        AddBodies(def.sees, claims.Sees);
        return claims;
    }

    private static sw_token_def Default()
    {
        sw_token_def def;
        sw_token_def_init(&def, (uint)sizeof(sw_token_def));
        return def;
    }

    private static void AddBodies(ulong* bodies, IList<ulong> list)
    {
        foreach (ulong body in new ReadOnlySpan<ulong>(bodies, SW_TOKEN_BODIES))
        {
            if (body != 0)
            {
                list.Add(body);
            }
        }
    }

    private static ulong Seconds(DateTimeOffset time) => (ulong)Math.Max(time.ToUnixTimeSeconds(), 0);

    private static ReadOnlySpan<byte> Checked(ReadOnlySpan<byte> key) => key.Length == SW_KEY_SIZE
        ? key
        : throw new ArgumentException($"a key has {SW_KEY_SIZE} bytes, and this has {key.Length}", nameof(key));
}
