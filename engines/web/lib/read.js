// Reads C structs by their schemas. What is read `into` keeps its objects and arrays.

/** @typedef {import('./core.js').Core} Core */
/** @typedef {import('./module.js').Field} Field */
/** @typedef {import('./module.js').Schema} Schema */

/**
 * @param {Schema} schema
 * @param {string} key
 */
export function fieldOf(schema, key) {
  const field = schema.fields.find((each) => each.key === key);
  if (!field) {
    throw new Error(`seaway.wasm has no field "${key}"`);
  }
  return field;
}

/**
 * @param {DataView} view
 * @param {number} at
 * @param {number} bytes
 */
export function readUnsigned(view, at, bytes) {
  return bytes === 1 ? view.getUint8(at) : bytes === 2 ? view.getUint16(at, true)
    : view.getUint32(at, true) + (bytes === 8 ? view.getUint32(at + 4, true) * 2 ** 32 : 0);
}

/**
 * @param {Core} core
 * @param {Field} field
 * @param {number} at
 * @param {any} was
 */
function readItem(core, field, at, was) {
  const {view} = core;
  switch (field.type) {
    case 'f64': return view.getFloat64(at, true);
    case 'f32': return view.getFloat32(at, true);
    case 'i32': return view.getInt32(at, true);
    case 'axis': return view.getInt8(at) / core.layout.axisFull;
    case 'bool': return (view.getUint8(at) & field.mask) !== 0;
    case 'hash': return view.getBigUint64(at, true).toString(16).padStart(16, '0');
    case 'unsigned':
    case 'id': return readUnsigned(view, at, field.unit);
    case 'enum': {
      const number = readUnsigned(view, at, field.unit);
      return field.choices[number] ?? number;
    }
    default: return read(core, /** @type {Schema} */ (field.schema), at, was);
  }
}

/**
 * @param {Core} core
 * @param {Field} field
 * @param {number} owner
 * @param {any} was
 */
function readField(core, field, owner, was) {
  let at = owner + field.offset;
  let {unit} = field;
  if (field.type === 'name' || field.type === 'text') {
    return core.text(field.type === 'name' ? at : core.view.getUint32(at, true), was);
  }
  if (field.type === 'list') {
    at = core.view.getUint32(at, true);
    unit = /** @type {Schema} */ (field.schema).size;
  } else if (field.schema && field.type !== 'struct') {
    return read(core, field.schema, at, was); // which names its numbers one by one
  } else if (field.capacity === 1 && field.countOffset < 0) {
    return readItem(core, field, at, was);
  }
  const count = field.countOffset < 0
    ? field.capacity : core.view.getUint32(owner + field.countOffset, true);
  const list = was ?? [];
  for (let i = 0; i < count; i++) {
    list[i] = readItem(core, field, at + i * unit, list[i]);
  }
  if (list.length !== count) {
    list.length = count;
  }
  return list;
}

/**
 * The keys of an option stand beside its owner's, as in Seaway's JSON.
 * @param {Core} core
 * @param {Schema} schema
 * @param {number} at
 * @param {any} [into]
 * @returns {any}
 */
export function read(core, schema, at, into) {
  const {fields} = schema;
  if (fields.length === 1 && fields[0].key === '') {
    return readField(core, fields[0], at, into);
  }
  const object = into ?? {};
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i];
    if (field.hidden) {
      continue;
    }
    if (field.type === 'inline' || field.type === 'option') {
      const inner = field.type === 'inline'
        ? at + field.offset : core.view.getUint32(at + field.offset, true);
      if (inner !== 0) {
        read(core, /** @type {Schema} */ (field.schema), inner, object);
      }
    } else {
      object[field.key] = readField(core, field, at, object[field.key]);
    }
  }
  return object;
}
