// Runs the C# of docs/dotnet.md against the daemon. conftest.py puts it in Snippets.cs.
using System;
using System.Reflection;
using System.Threading;
using Seaway;
using static Check;

static class Manual
{
    public static void TheBehaviourForUnitySteersItsTransformAheadAndToTheRight()
    {
        var boat = new SeawayBoat { server = Rig.Daemon };
        void Call(string message) =>
            typeof(SeawayBoat).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(boat, null);
        Call("OnEnable");
        for (int frame = 0; boat.transform.position.x > -12 || boat.transform.rotation.y < 0.05; frame++)
        {
            That(frame < 6000, "it never got there");
            Thread.Sleep(16);
            Call("Update");
        }
        Call("OnDisable");
    }

    public static void ItsOtherExamplesRun()
    {
        using var rig = new Rig();
        SeawayClient client = rig.Join();
        rig.Run(0.2);
        Snippets.Run(client, client.FindBody("launch"));
    }
}
