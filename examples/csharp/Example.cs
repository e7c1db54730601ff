// Joins a server as a game would, and prints each body beside the water under it.
//   mcs -out:example.exe Example.cs Seaway.cs && mono example.exe 127.0.0.1:7447 [TOKEN]
using System;
using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Threading;
using Seaway;
using static Seaway.Native;

static class Example
{
    static int Main(string[] arguments)
    {
        var def = new ClientDef {
            Size = (uint)Marshal.SizeOf(typeof(ClientDef)),
            Follow = Follow.Bodies,
            Server = arguments.Length > 0 ? arguments[0] : "127.0.0.1:7447",
            Token = arguments.Length > 1 ? arguments[1] : null,
        };
        IntPtr client;
        Error error;
        int status = sw_client_create(ref def, out client, out error);

        // In Unity, this loop's body is Update().
        var clock = Stopwatch.StartNew();
        while (status == 0 && !sw_replica_ready(sw_client_replica(client))) {
            Thread.Sleep(16);
            status = sw_client_update(client, (ulong)clock.Elapsed.Ticks * 100, out error);
        }
        if (status == 0) {
            Draw(sw_client_world(client), sw_client_replica(client));
        } else {
            Console.Error.WriteLine(error.Message);
        }
        sw_client_destroy(client);
        return status == 0 ? 0 : 4;
    }

    // Poses and water share one render time, so the boats sit in the waves.
    static void Draw(IntPtr world, IntPtr replica)
    {
        Time time = sw_replica_render_time(replica);
        var height = new double[1];
        DrawnBody body;
        for (var cursor = UIntPtr.Zero; sw_replica_next_body(replica, ref cursor, out body);) {
            sw_water_heights(sw_world_water(world), time, 0, new[] { body.X, body.Z }, (UIntPtr)1, height);
            string model = Marshal.PtrToStringAnsi(sw_world_model_name(world, body.Model));
            Console.WriteLine(FormattableString.Invariant(
                $"{time.Tick} {time.Fraction} {model} at {body.X:G17} {body.Y:G17} {body.Z:G17} water {height[0]:G17}"));
        }
    }
}
