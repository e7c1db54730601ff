namespace Seaway;

internal static class Sized
{
    /// <summary>As much of a struct as the size at its start covers; zeros for NULL.</summary>
    internal static unsafe T Copy<T>(T* from)
        where T : unmanaged
    {
        T copy = default;
        if (from != null)
        {
            Buffer.MemoryCopy(from, &copy, sizeof(T), Math.Min(*(uint*)from, sizeof(T)));
        }
        return copy;
    }
}
