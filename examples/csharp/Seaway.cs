// The part of libseaway-client that Example.cs uses, as P/Invoke declarations. A Unity project
// takes this file as it is, with libseaway-client.so in Assets/Plugins.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Seaway
{
    public enum Follow { Nothing, Water, Bodies }

    [StructLayout(LayoutKind.Sequential)]
    public struct Time
    {
        public ulong Tick;
        public ushort Fraction;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Error
    {
        public int Status;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 1020)] public byte[] Text;

        public string Message => Encoding.UTF8.GetString(Text, 0, Array.IndexOf(Text, (byte)0));
    }

    // The first fields of sw_client_def. The library gives those past `Size` their defaults.
    [StructLayout(LayoutKind.Sequential)]
    public struct ClientDef
    {
        public uint Size;
        public Follow Follow;
        [MarshalAs(UnmanagedType.LPStr)] public string Server;
        [MarshalAs(UnmanagedType.LPStr)] public string Token;
    }

    // The fields of sw_drawn_body that a renderer needs.
    [StructLayout(LayoutKind.Explicit, Size = 272)]
    public struct DrawnBody
    {
        [FieldOffset(0)] public ulong Id;
        [FieldOffset(16)] public ulong Model;
        [FieldOffset(208)] public double X;
        [FieldOffset(216)] public double Y;
        [FieldOffset(224)] public double Z;
        [FieldOffset(232)] public float RotationX;
        [FieldOffset(236)] public float RotationY;
        [FieldOffset(240)] public float RotationZ;
        [FieldOffset(244)] public float RotationW;
    }

    public static class Native
    {
        const string Library = "seaway-client";

        [DllImport(Library)]
        public static extern int sw_client_create(ref ClientDef def, out IntPtr client, out Error error);

        [DllImport(Library)]
        public static extern void sw_client_destroy(IntPtr client);

        [DllImport(Library)]
        public static extern int sw_client_update(IntPtr client, ulong nowNs, out Error error);

        [DllImport(Library)]
        public static extern IntPtr sw_client_world(IntPtr client);

        [DllImport(Library)]
        public static extern IntPtr sw_client_replica(IntPtr client);

        [DllImport(Library)]
        [return: MarshalAs(UnmanagedType.I1)]
        public static extern bool sw_replica_ready(IntPtr replica);

        [DllImport(Library)]
        public static extern Time sw_replica_render_time(IntPtr replica);

        [DllImport(Library)]
        [return: MarshalAs(UnmanagedType.I1)]
        public static extern bool sw_replica_next_body(IntPtr replica, ref UIntPtr cursor, out DrawnBody body);

        [DllImport(Library)]
        public static extern IntPtr sw_world_model_name(IntPtr world, ulong model);

        [DllImport(Library)]
        public static extern IntPtr sw_world_water(IntPtr world);

        [DllImport(Library)]
        public static extern void sw_water_heights(
            IntPtr water, Time time, uint only, double[] xz, UIntPtr count, [Out] double[] heights);
    }
}
