using System.Runtime.InteropServices;

namespace Seaway;

/// <summary>
/// Owns a native object. Every use holds a lease, so the object outlives the call whoever disposes
/// of it, and a call that would race with another throws instead.
/// </summary>
internal sealed class NativeHandle : SafeHandle
{
    private const int Writing = -1;

    private readonly string owner;
    private readonly Action<IntPtr> destroy;
    private volatile bool disposed;
    private int readers; // or Writing
    private int writer; // its thread

    internal NativeHandle(string owner, IntPtr pointer, Action<IntPtr> destroy)
        : base(IntPtr.Zero, true)
    {
        this.owner = owner;
        this.destroy = destroy;
        SetHandle(pointer);
    }

    public override bool IsInvalid => handle == IntPtr.Zero;

    internal bool IsDisposed => disposed;

    /// <summary>Whether this thread is in a hook that one of its own calls is running.</summary>
    private bool IsReentered => writer == Environment.CurrentManagedThreadId;

    /// <summary>For a call that changes nothing. Any number may run at once.</summary>
    internal Lease Read() => Enter(false);

    internal Lease Write() => Enter(true);

    /// <summary>For the calls that a hook may make, under the lease of the call that ran it.</summary>
    internal Lease WriteOrReenter() => IsReentered ? new Lease(this, false) : Write();

    protected override void Dispose(bool disposing)
    {
        disposed = true;
        base.Dispose(disposing);
    }

    protected override bool ReleaseHandle()
    {
        destroy(handle);
        return true;
    }

    private Lease Enter(bool write)
    {
        if (disposed)
        {
            throw new ObjectDisposedException(owner);
        }
        bool added = false;
        DangerousAddRef(ref added);
        for (int seen = Volatile.Read(ref readers); write ? seen == 0 : seen != Writing;)
        {
            int found = Interlocked.CompareExchange(ref readers, write ? Writing : seen + 1, seen);
            if (found == seen)
            {
                writer = write ? Environment.CurrentManagedThreadId : 0;
                return new Lease(this, true);
            }
            seen = found;
        }
        DangerousRelease();
        throw new InvalidOperationException(IsReentered
            ? "a transport may call only Receive and Lose of its client"
            : $"another thread is using this {owner}; call it from one thread at a time");
    }

    private void Leave()
    {
        if (readers == Writing)
        {
            writer = 0;
            Volatile.Write(ref readers, 0);
        }
        else
        {
            Interlocked.Decrement(ref readers);
        }
        DangerousRelease();
    }

    internal readonly ref struct Lease
    {
        private readonly NativeHandle held;
        private readonly bool entered;

        internal Lease(NativeHandle held, bool entered)
        {
            this.held = held;
            this.entered = entered;
        }

        internal IntPtr Pointer => held.handle;

        public void Dispose()
        {
            if (entered)
            {
                held.Leave();
            }
        }
    }
}
