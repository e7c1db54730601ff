// Their enumerators are structs, so foreach allocates nothing. LINQ works too, and allocates.
using System.Collections;

namespace Seaway;

/// <summary>A list in the client's memory. Once that has moved on, reading it throws.</summary>
public readonly struct LentList<T> : IReadOnlyList<T>
{
    private readonly Loan loan;
    private readonly IntPtr items;
    private readonly Reader read;

    internal unsafe LentList(Loan loan, void* items, nuint count, Reader read)
    {
        this.loan = loan;
        this.items = (IntPtr)items;
        this.read = read;
        Count = checked((int)count);
    }

    internal delegate T Reader(IntPtr items, int index, Loan loan);

    public int Count { get; }

    public T this[int index]
    {
        get
        {
            if ((uint)index >= (uint)Count)
            {
                throw new ArgumentOutOfRangeException(nameof(index), $"the list has {Count} items");
            }
            using var lease = loan.Read();
            return read(items, index, loan);
        }
    }

    public Enumerator GetEnumerator() => new(this);

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public struct Enumerator : IEnumerator<T>
    {
        private readonly LentList<T> list;
        private int passed;

        internal Enumerator(LentList<T> list)
        {
            this.list = list;
            passed = 0;
        }

        public readonly T Current => list[passed - 1];

        readonly object? IEnumerator.Current => Current;

        public bool MoveNext() => passed < list.Count && ++passed > 0;

        public void Reset() => passed = 0;

        public readonly void Dispose()
        {
        }
    }
}

/// <summary>What a client gives one at a time.</summary>
public readonly struct ClientSequence<T> : IEnumerable<T>
{
    private readonly SeawayClient client;
    private readonly ValueHolder holder;
    private readonly Step step;

    internal ClientSequence(SeawayClient client, Step step, ValueHolder holder = default)
    {
        this.client = client;
        this.step = step;
        this.holder = holder;
    }

    internal delegate bool Step(SeawayClient client, ref Walk walk, out T item);

    public Enumerator GetEnumerator() => new(this);

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    public struct Enumerator : IEnumerator<T>
    {
        private readonly SeawayClient? client;
        private readonly Step step;
        private Walk walk;
        private T current;

        internal Enumerator(ClientSequence<T> sequence)
        {
            client = sequence.client;
            step = sequence.step;
            walk = new Walk { Frame = client?.Frame.Lend() ?? default, Holder = sequence.holder };
            current = default!;
        }

        public readonly T Current => current;

        readonly object? IEnumerator.Current => Current;

        public bool MoveNext() => client != null && step(client, ref walk, out current);

        readonly void IEnumerator.Reset() => throw new NotSupportedException();

        public readonly void Dispose()
        {
        }
    }
}

/// <summary>How far a walk over bodies, joints or values has come, and in which frame.</summary>
internal struct Walk
{
    internal Loan Frame;
    internal ValueHolder Holder;
    internal nuint Cursor;
}
