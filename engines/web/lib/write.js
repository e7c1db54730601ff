// Writes what a user states into C structs, by their schemas. The module checks each value.
import {SeawayError, checkFinite, checkId, checkObject, needs, unknown} from './errors.js';

/** @typedef {import('./core.js').Core} Core */
/** @typedef {import('./module.js').Field} Field */
/** @typedef {import('./module.js').Schema} Schema */

/**
 * @param {Field} field
 * @param {unknown} value
 * @param {string} where
 */
function toNumber(field, value, where) {
  if (field.type === 'bool') {
    if (typeof value !== 'boolean') {
      throw needs(where, 'true or false', value);
    }
    return Number(value);
  }
  if (field.type === 'enum') {
    const index = field.choices.indexOf(/** @type {string} */ (value));
    if (index < 0) {
      throw unknown(where, 'choice', value, field.choices);
    }
    return index;
  }
  return field.type === 'id' ? checkId(value, where) : checkFinite(value, where);
}

/**
 * @param {Core} core
 * @param {Field} field
 * @param {number} owner
 * @param {any} value
 * @param {string} where
 */
export function writeField(core, field, owner, value, where) {
  const {call} = core;
  core.check(call.noteStated(field.row, owner), where);
  if (field.schema) {
    write(core, field.schema, owner + field.offset, value, where);
  } else if (field.type === 'name') {
    core.check(call.setName(field.row, owner, core.putText(value, where)), where);
  } else if (field.capacity === 1) {
    core.check(call.setNumber(field.row, owner, 0, toNumber(field, value, where)), where);
  } else {
    const count = typeof value === 'object' ? value?.length : undefined;
    const fewer = field.countOffset >= 0 || field.type === 'id';
    if (!(fewer ? count <= field.capacity : count === field.capacity)) {
      throw needs(where, `a list of ${fewer ? 'up to ' : ''}${field.capacity} numbers`, value);
    }
    for (let i = 0; i < count; i++) {
      core.check(call.setNumber(field.row, owner, i, toNumber(field, value[i], where)), where);
    }
    if (field.countOffset >= 0) {
      core.view.setUint32(owner + field.countOffset, count, true);
    }
  }
}

/**
 * A field goes by its key in a world file, and by the one that it is read back with. One that is
 * undefined is not stated.
 * @param {Core} core
 * @param {Schema} schema
 * @param {number} at not in the room, if the schema has a name
 * @param {unknown} stated
 * @param {string} where
 * @param {readonly string[]} [others] keys that the caller reads
 */
export function write(core, schema, at, stated, where, others = []) {
  const object = checkObject(stated, where);
  const {fields} = schema;
  for (const key in object) {
    if (object[key] !== undefined && !others.includes(key) &&
      !fields.some((field) => !field.hidden && (field.key === key || field.fileKey === key))) {
      const known = fields.filter((field) => !field.hidden).map((field) => field.fileKey);
      throw unknown(where, 'key', key, [...others, ...known]);
    }
  }
  let given = 0;
  fields.forEach((field, index) => {
    const value = field.hidden ? undefined : object[field.fileKey] ?? object[field.key];
    if (value !== undefined) {
      writeField(core, field, at, value, `${where}.${field.fileKey}`);
      given += 2 ** index;
    } else if (!field.hidden && core.call.isRequired(field.row, at)) {
      throw new SeawayError('invalid', `${where}: needs a value for "${field.fileKey}"`);
    }
  });
  const status = core.call.checkStated(schema.address, at, given);
  if (status !== 0) {
    // The tables name a key as a flag of `seaway ctl`.
    throw core.error(status, `${where}: ${core.why.replaceAll('--', '')}`);
  }
}
