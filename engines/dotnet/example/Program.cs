// Joins a server, steers a boat in a circle, and prints its values, events and messages:
//   dotnet run -- [HOST:PORT [BODY [SECONDS]]]
// SEAWAY_TOKEN holds a token, for a server that needs one.
using System.Globalization;
using Seaway;

string server = args.ElementAtOrDefault(0) ?? "127.0.0.1:7447";
string name = args.ElementAtOrDefault(1) ?? "launch";
if (!double.TryParse(args.ElementAtOrDefault(2) ?? "10", CultureInfo.InvariantCulture, out double seconds))
{
    Console.Error.WriteLine($"\"{args[2]}\" is not a number of seconds");
    return 2;
}

try
{
    using var client = new SeawayClient(server, Environment.GetEnvironmentVariable("SEAWAY_TOKEN"));
    while (!client.IsReady)
    {
        Frame(client);
    }
    ulong boat = client.FindBody(name);
    if (boat == 0)
    {
        Console.Error.WriteLine($"no body in view is named \"{name}\"");
        return 1;
    }

    client.Steer(boat, new BodyControls { Throttle = 1, Rudder = 0.3f });
    client.Send("hello", "ahoy");
    double end = client.RenderTime.TotalTicks + (seconds * client.World.TickRate);
    while (client.RenderTime.TotalTicks < end)
    {
        Frame(client);
    }
    if (client.TryGetBody(boat, out DrawnBody body))
    {
        double water = client.Water.Height(body.Position.X, body.Position.Z);
        Print($"tick {client.RenderTime}: {name} at {body.Position}, water at {water}");
    }
    return 0;
}
catch (SeawayException failure)
{
    Console.Error.WriteLine(failure.Message);
    return 4;
}

static void Frame(SeawayClient client)
{
    Thread.Sleep(16);
    client.Update();
    foreach (GameValue value in client.ValueChanges)
    {
        object shown = value.Kind switch
        {
            ValueKind.Number => value.Number,
            ValueKind.Boolean => value.Boolean,
            _ => value.Text,
        };
        Print($"value {value.Name} of {value.Holder.Kind} {value.Holder.Id} is {shown}");
    }
    foreach (SeawayEvent happened in client.Events)
    {
        if (client.TryGetBody(happened.Body, out DrawnBody body) && (body.Flags & DrawnFlags.Steered) != 0)
        {
            Print($"event {happened.Kind} of {body.Name} in tick {happened.Tick}");
        }
    }
    foreach (SeawayEvent message in client.TakeMessages())
    {
        Print($"message {message.Name}: {message.GetText()}");
    }
    foreach (ServerReply reply in client.TakeReplies())
    {
        reply.ThrowIfRefused();
    }
}

static void Print(FormattableString line) => Console.WriteLine(FormattableString.Invariant(line));
