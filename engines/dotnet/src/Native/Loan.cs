namespace Seaway;

/// <summary>Memory that a client lends until some later call, such as the next update.</summary>
internal sealed class Lender
{
    internal Lender(NativeHandle handle, string expiry)
    {
        Handle = handle;
        Expiry = expiry;
    }

    internal NativeHandle Handle { get; }

    /// <summary>What to tell one who comes too late.</summary>
    internal string Expiry { get; }

    internal long Round { get; private set; }

    /// <summary>Ends every loan so far.</summary>
    internal void Recall() => Round++;

    internal Loan Lend() => new(this);
}

internal readonly struct Loan
{
    private readonly Lender lender;
    private readonly long round;

    internal Loan(Lender lender)
    {
        this.lender = lender;
        round = lender.Round;
    }

    internal void Check()
    {
        if (lender.Round != round)
        {
            throw new InvalidOperationException(lender.Expiry);
        }
    }

    /// <summary>The lent memory is sound for as long as the lease is held.</summary>
    internal NativeHandle.Lease Read()
    {
        NativeHandle.Lease lease = lender.Handle.Read();
        if (lender.Round != round)
        {
            lease.Dispose();
            throw new InvalidOperationException(lender.Expiry);
        }
        return lease;
    }
}
