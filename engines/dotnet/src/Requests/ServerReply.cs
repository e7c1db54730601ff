using static System.FormattableString;

namespace Seaway;

/// <summary>
/// What became of a request. It may be kept, but a query's answers last only until another reply
/// is taken. Reading them throws the refusal, if there was one.
/// </summary>
public readonly unsafe struct ServerReply
{
    private readonly void* answers;
    private readonly nuint count;
    private readonly Loan loan;

    internal ServerReply(sw_reply* from, QueryKind? query, Loan loan)
    {
        Ticket = from->ticket;
        Time = from->time;
        Id = from->id;
        Provisional = from->provisional != 0;
        Status = from->error.status;
        Refusal = Status == SeawayStatus.Ok ? null : SeawayException.MessageOf(&from->error);
        Query = query;
        answers = from->answers;
        count = from->count;
        this.loan = loan;
    }

    public ulong Ticket { get; }

    public SeawayStatus Status { get; }

    /// <summary>Why it failed, or null.</summary>
    public string? Refusal { get; }

    /// <summary>When a command took effect, or what a query was answered for.</summary>
    public TickTime Time { get; }

    /// <summary>The body, joint or content that a command made.</summary>
    public ulong Id { get; }

    /// <summary>The time is not settled, so the answers may yet change.</summary>
    public bool Provisional { get; }

    /// <summary>What was asked; null for any other request.</summary>
    public QueryKind? Query { get; }

    public LentList<double> Heights => Copies<double>(Query == QueryKind.Heights);

    /// <summary>Of Columns and Points.</summary>
    public LentList<WaterSample> Samples => Copies<WaterSample>(Query is QueryKind.Columns or QueryKind.Points);

    public LentList<Double3> Displaced => Copies<Double3>(Query == QueryKind.Displace);

    public LentList<float> Immersions => Copies<float>(Query == QueryKind.Immersions);

    public LentList<float> WaveBounds => Copies<float>(Query == QueryKind.WaveBounds);

    public Float3 Wind => Copies<Float3>(Query == QueryKind.Wind)[0];

    /// <summary>Of WaterRays, Rays, Sweeps, PointTests and Overlaps.</summary>
    public LentList<RayHit> Hits => Answers(
        Query is QueryKind.WaterRays or QueryKind.Rays or QueryKind.Sweeps or QueryKind.PointTests
            or QueryKind.Overlaps,
        static (items, index, _) => new RayHit((sw_hit*)items + index));

    /// <summary>Of Poses and Bodies. One is all zero if there was no such body then.</summary>
    public LentList<BodyPose> Poses => Copies<BodyPose>(Query is QueryKind.Poses or QueryKind.Bodies);

    public LentList<JointState> Joints => Copies<JointState>(Query == QueryKind.Joints);

    public ServerStatus ServerStatus => Copies<ServerStatus>(Query == QueryKind.Status)[0];

    public LentList<ClientInfo> Clients => Copies<ClientInfo>(Query == QueryKind.Clients);

    /// <summary>The answer to Body, in a new object that may be kept.</summary>
    public BodyInspection GetInspection() =>
        Answers(Query == QueryKind.Body, static (items, _, _) => new BodyInspection((sw_inspection*)items))[0];

    public void ThrowIfRefused()
    {
        if (Refusal != null)
        {
            throw new SeawayException(Status, Refusal);
        }
    }

    public override string ToString() =>
        Invariant($"ServerReply {{ Ticket = {Ticket}, Status = {Status}, Time = {Time}, Refusal = {Refusal} }}");

    private LentList<T> Copies<T>(bool fits)
        where T : unmanaged => Answers(fits, static (items, index, _) => ((T*)items)[index]);

    private LentList<T> Answers<T>(bool fits, LentList<T>.Reader read)
    {
        ThrowIfRefused();
        return fits
            ? new LentList<T>(loan, answers, count, read)
            : throw new InvalidOperationException(Query == null
                ? "this reply is not to a query, so it has no answers"
                : $"this reply is to a query of {Query}, which has other answers");
    }
}
