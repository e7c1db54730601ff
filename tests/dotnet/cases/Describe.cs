// Prints what the assembly holds, for test_archive.py to hold against C.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Seaway;

static class Describe
{
    const BindingFlags All = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

    public static void Everything()
    {
        Assembly binding = typeof(SeawayClient).Assembly;
        foreach (Type type in binding.GetTypes())
        {
            if (type.IsPublic)
            {
                Console.WriteLine($"public {type.Name.Split('`')[0]}");
            }
            if (type.IsEnum)
            {
                foreach (FieldInfo member in type.GetFields().Where(field => NativeName(field) != null))
                {
                    Console.WriteLine($"claim {NativeName(member)} == {member.GetRawConstantValue()}");
                }
            }
            else if (NativeName(type) is string name)
            {
                Console.WriteLine($"claim sizeof({name}) == {SizeOf(type)}");
                Members(type, name, "", 0);
            }
        }
        foreach (MethodInfo function in binding.GetType("Seaway.Native").GetMethods(All).Where(each => each.IsStatic))
        {
            if (function.Name.StartsWith("sw_"))
            {
                Marshal.Prelink(function);
                Console.WriteLine($"function {function.Name}");
            }
        }
    }

    static void Members(Type type, string owner, string path, int start)
    {
        foreach (FieldInfo field in type.GetFields(All).Where(each => !each.IsStatic))
        {
            string member = path + NativeName(field);
            int offset = start + (int)Marshal.OffsetOf(type, field.Name);
            Console.WriteLine($"claim offsetof({owner}, {member}) == {offset}");
            Console.WriteLine($"claim sizeof((({owner} *)0)->{member}) == {SizeOf(field.FieldType)}");
            // A union, or a struct with no name.
            if (NativeName(field.FieldType) == null && !field.FieldType.IsEnum
                && field.FieldType.GetFields(All).Any(each => NativeName(each) != null))
            {
                Members(field.FieldType, owner, member + ".", offset);
            }
        }
    }

    /// As the runtime lays it out, which must also be how it would be marshalled.
    static int SizeOf(Type type)
    {
        if (type.IsPointer)
        {
            return IntPtr.Size;
        }
        var size = (int)typeof(Describe).GetMethod(nameof(Size), All).MakeGenericMethod(type).Invoke(null, null);
        Check.That(type.IsEnum || type.IsGenericType || Marshal.SizeOf(type) == size, type);
        return size;
    }

    static unsafe int Size<T>() where T : unmanaged => sizeof(T);

    static string NativeName(MemberInfo member) => (string)member.GetCustomAttributesData()
        .FirstOrDefault(each => each.AttributeType.Name == "NativeNameAttribute")?.ConstructorArguments[0].Value;
}
