/* The functions of Godot's GDExtension interface that the add-on calls. None is newer than the
 * `compatibility_minimum` of seaway.gdextension, which tests/godot checks against the header. */
#ifndef SW_GODOT_BINDING_INTERFACE_H
#define SW_GODOT_BINDING_INTERFACE_H

#include <gdextension_interface.h>
#include <stdbool.h>

#define GD_FUNCTIONS(X)                                                                            \
    X(print_error, PrintError)                                                                     \
    X(print_warning, PrintWarning)                                                                 \
    X(variant_new_copy, VariantNewCopy)                                                            \
    X(variant_destroy, VariantDestroy)                                                             \
    X(variant_construct, VariantConstruct)                                                         \
    X(variant_call, VariantCall)                                                                   \
    X(variant_get, VariantGet)                                                                     \
    X(variant_set, VariantSet)                                                                     \
    X(variant_iter_init, VariantIterInit)                                                          \
    X(variant_iter_next, VariantIterNext)                                                          \
    X(variant_iter_get, VariantIterGet)                                                            \
    X(variant_booleanize, VariantBooleanize)                                                       \
    X(variant_hash_compare, VariantHashCompare)                                                    \
    X(variant_stringify, VariantStringify)                                                         \
    X(variant_get_type, VariantGetType)                                                            \
    X(variant_get_type_name, VariantGetTypeName)                                                   \
    X(variant_can_convert_strict, VariantCanConvertStrict)                                         \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor)                                         \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)                            \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                                \
    X(string_new_with_utf8_chars, StringNewWithUtf8Chars)                                          \
    X(string_to_utf8_chars, StringToUtf8Chars)                                                     \
    X(string_name_new_with_latin1_chars, StringNameNewWithLatin1Chars)                             \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)                              \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst)                   \
    X(packed_int32_array_operator_index, PackedInt32ArrayOperatorIndex)                            \
    X(packed_int64_array_operator_index, PackedInt64ArrayOperatorIndex)                            \
    X(packed_float32_array_operator_index, PackedFloat32ArrayOperatorIndex)                        \
    X(packed_float64_array_operator_index, PackedFloat64ArrayOperatorIndex)                        \
    X(packed_vector2_array_operator_index, PackedVector2ArrayOperatorIndex)                        \
    X(packed_vector3_array_operator_index, PackedVector3ArrayOperatorIndex)                        \
    X(packed_vector3_array_operator_index_const, PackedVector3ArrayOperatorIndexConst)             \
    X(packed_color_array_operator_index, PackedColorArrayOperatorIndex)                            \
    X(array_set_typed, ArraySetTyped)                                                              \
    X(global_get_singleton, GlobalGetSingleton)                                                    \
    X(object_destroy, ObjectDestroy)                                                               \
    X(object_method_bind_ptrcall, ObjectMethodBindPtrcall)                                         \
    X(object_set_instance, ObjectSetInstance)                                                      \
    X(object_get_instance_binding, ObjectGetInstanceBinding)                                       \
    X(object_set_instance_binding, ObjectSetInstanceBinding)                                       \
    X(object_get_instance_id, ObjectGetInstanceId)                                                 \
    X(object_get_instance_from_id, ObjectGetInstanceFromId)                                        \
    X(ref_set_object, RefSetObject)                                                                \
    X(classdb_construct_object, ClassdbConstructObject)                                            \
    X(classdb_get_method_bind, ClassdbGetMethodBind)                                               \
    X(classdb_register_extension_class3, ClassdbRegisterExtensionClass3)                           \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod)                \
    X(classdb_register_extension_class_property, ClassdbRegisterExtensionClassProperty)            \
    X(classdb_register_extension_class_property_group, ClassdbRegisterExtensionClassPropertyGroup) \
    X(classdb_register_extension_class_signal, ClassdbRegisterExtensionClassSignal)                \
    X(classdb_register_extension_class_integer_constant,                                           \
      ClassdbRegisterExtensionClassIntegerConstant)                                                \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)

#define GD_DECLARE(name, type) GDExtensionInterface##type name;
typedef struct gd_interface {
    GDExtensionClassLibraryPtr library;
    GD_FUNCTIONS(GD_DECLARE)
    /* NULL in an exported game. */
    void (*editor_help_load_xml_from_utf8_chars)(const char *xml);
} gd_interface;
#undef GD_DECLARE

extern gd_interface gd;

/* False, with the reason in Godot's log, if this Godot lacks one of the functions. */
bool gd_interface_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

#endif
