// Runs the public methods of one class as cases: Cases.dll CLASS
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using Seaway;

static class Check
{
    static int Main(string[] arguments)
    {
        int failed = 0;
        const BindingFlags Cases = BindingFlags.Public | BindingFlags.Static;
        foreach (MethodInfo method in Type.GetType(arguments[0], true).GetMethods(Cases))
        {
            try
            {
                method.Invoke(null, null);
                Console.WriteLine($"passed {method.Name}");
            }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"failed {method.Name}: {failure.InnerException}");
                failed++;
            }
        }
        return failed;
    }

    public static void That(bool holds, object what = null, [CallerLineNumber] int line = 0)
    {
        if (!holds)
        {
            throw new Exception($"line {line} does not hold: {what}");
        }
    }

    public static void Equal<T>(T found, T expected, [CallerLineNumber] int line = 0) =>
        That(EqualityComparer<T>.Default.Equals(found, expected), $"{found}, not {expected}", line);

    public static void Same<T>(IEnumerable<T> found, IEnumerable<T> expected, [CallerLineNumber] int line = 0) =>
        That(found.SequenceEqual(expected), $"{string.Join(" ", found)}, not {string.Join(" ", expected)}", line);

    public static void Near(double found, double expected, double within, [CallerLineNumber] int line = 0) =>
        That(Math.Abs(found - expected) <= within, $"{found}, not {expected}", line);

    public static void Near(Double3 found, Double3 expected, double within, [CallerLineNumber] int line = 0) =>
        That(((Vector3)(found - expected)).Length() <= within, $"{found}, not {expected}", line);

    public static T Throws<T>(Action action, string words = "", [CallerLineNumber] int line = 0)
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            That(thrown.GetType() == typeof(T) && thrown.Message.Contains(words), thrown, line);
            return thrown;
        }
        throw new Exception($"line {line} threw no {typeof(T).Name}");
    }

    public static void Refused(
        SeawayStatus status, Action action, string words = "", [CallerLineNumber] int line = 0) =>
        Equal(Throws<SeawayException>(action, words, line).Status, status, line);
}
