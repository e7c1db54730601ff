// Errors, and checks of arguments that WebAssembly would silently turn into numbers.

export class SeawayError extends Error {
  /**
   * @param {import('../index.js').Status} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.name = 'SeawayError';
    this.status = status;
  }
}

/**
 * @param {string} where
 * @param {string} wanted
 * @param {unknown} given
 */
export function needs(where, wanted, given) {
  const shown = typeof given === 'string' ? JSON.stringify(given.slice(0, 64))
    : typeof given === 'function' ? 'a function'
      : Array.isArray(given) || ArrayBuffer.isView(given) ? `a list of ${Object(given).length}`
        : typeof given === 'object' && given ? 'an object' : String(given);
  return new SeawayError('invalid', `${where}: needs ${wanted}, not ${shown}`);
}

/**
 * @param {string} where
 * @param {string} what
 * @param {unknown} given
 * @param {Iterable<string>} known
 */
export function unknown(where, what, given, known) {
  return new SeawayError('invalid',
    `${where}: unknown ${what} "${String(given)}"; there are: ${[...known].join(', ')}`);
}

/**
 * It may be 0, for none.
 * @param {unknown} id
 * @param {string} where
 */
export function checkId(id, where) {
  if (!Number.isSafeInteger(id) || /** @type {number} */ (id) < 0) {
    throw needs(where, 'an ID', id);
  }
  return /** @type {number} */ (id);
}

/**
 * @param {unknown} number
 * @param {string} where
 */
export function checkFinite(number, where) {
  if (!Number.isFinite(number)) {
    throw needs(where, 'a finite number', number);
  }
  return /** @type {number} */ (number);
}

/**
 * @param {unknown} object
 * @param {string} where
 */
export function checkObject(object, where) {
  if (typeof object !== 'object' || !object || Array.isArray(object)) {
    throw needs(where, 'an object', object);
  }
  return /** @type {Record<string, any>} */ (object);
}

/**
 * @param {any} list
 * @param {number} each numbers in one item
 * @param {string} where
 * @returns {number} how many items it has
 */
export function countItems(list, each, where) {
  if (!(Array.isArray(list) || ArrayBuffer.isView(list)) || Object(list).length % each !== 0) {
    throw needs(where, `a flat list with ${each} numbers for each item`, list);
  }
  return Object(list).length / each;
}
