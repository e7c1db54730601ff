namespace Seaway;

/// <summary>What the C headers call it. The tests check each against the C compiler.</summary>
[AttributeUsage(AttributeTargets.Struct | AttributeTargets.Field)]
internal sealed class NativeNameAttribute : Attribute
{
    public NativeNameAttribute(string name) => Name = name;

    public string Name { get; }
}

/// <summary>Ahead-of-time compilers find callbacks by an attribute of this name.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute : Attribute
{
    public MonoPInvokeCallbackAttribute(Type type) => Type = type;

    public Type Type { get; }
}
