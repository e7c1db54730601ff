using System.Text;

namespace Seaway;

/// <summary>A refusal by the library or the server. Its message gives the place and cause.</summary>
public sealed class SeawayException : Exception
{
    public SeawayException(SeawayStatus status, string message)
        : base(message) => Status = status;

    public SeawayStatus Status { get; }

    internal static unsafe string MessageOf(sw_error* error) =>
        Encoding.UTF8.GetString(Utf8.Bytes(error->message));

    internal static unsafe void Check(SeawayStatus status, sw_error* error)
    {
        if (status != SeawayStatus.Ok)
        {
            throw new SeawayException(status, MessageOf(error));
        }
    }
}
