// Finds bodies and places: those whose names hold some text, or with none, what is near.

/** @typedef {import('./packets.js').Frame} Frame */
/** @typedef {import('./packets.js').Match} Match */
/** @typedef {import('./packets.js').Place} Place */
/** @typedef {import('./server.js').Server} Server */

/**
 * @typedef {object} Found
 * @property {Place[]} places
 * @property {{id: number, name: string}[]} bodies
 * @property {number} total how many bodies there are to choose from
 */

/** @typedef {{frame: Frame, target: number[], exactTick: boolean}} Context */

const MAX_MATCHES = 40; // as in src/inspector/search.c
const MAX_NEAR = 24;
const MAX_ALIKE = 3; // of "crate-1", "crate-2" and so on, so that a grid does not fill the list

const collator = new Intl.Collator(undefined, {numeric: true});

/** @type {(a: Found['bodies'][0], b: Found['bodies'][0]) => number} */
const inOrder = (a, b) => collator.compare(a.name, b.name) || a.id - b.id;

/**
 * The nearest named bodies of a frame, in order of name, but with long series last.
 * @param {Frame} frame
 */
function nearBodies(frame) {
  const named = [...frame.readings()].map(([id, {name}]) => ({id, name})).filter(({name}) => name);
  /** @type {Map<string, typeof named>} */
  const series = new Map();
  for (const body of named) {
    const stem = body.name.replace(/\d+$/, '');
    series.set(stem, [...series.get(stem) ?? [], body].slice(0, MAX_ALIKE + 1));
  }
  const [short, long] = [false, true].map((isLong) => [...series.values()]
    .filter((bodies) => bodies.length > MAX_ALIKE === isLong)
    .flatMap((bodies) => bodies.slice(0, MAX_ALIKE))
    .slice(0, MAX_NEAR)
    .sort(inOrder));
  const undrawn = Math.max(frame.bodyCount - frame.bodies.size, 0);
  return {bodies: [...short, ...long], total: named.length + undrawn};
}

/**
 * The server looks through a large world a part at a time.
 * @param {Server} server
 * @param {string} text
 * @param {Context} context
 * @param {() => boolean} isWanted
 */
async function matchingBodies(server, text, {frame, target, exactTick}, isWanted) {
  const query = {text, x: target[0], z: target[2], ...(exactTick ? {tick: frame.tick} : {})};
  /** @type {Match[]} */
  const matches = [];
  let [total, from] = [0, 0];
  do {
    /** @type {import('./packets.js').Matches | null} */
    const part = await server.getHead('search', {...query, from});
    if (!part || !isWanted()) {
      return null;
    }
    matches.push(...part.bodies);
    total += part.total;
    from = part.next;
  } while (from !== 0);
  // The nearest are chosen, but listed by name, so that they keep their places as they move.
  const bodies = matches
    .sort((a, b) => a.likeness - b.likeness || a.distance - b.distance)
    .slice(0, MAX_MATCHES)
    .sort((a, b) => a.likeness - b.likeness || inOrder(a, b))
    .map(({id, name}) => ({id, name}));
  return {bodies, total};
}

/**
 * Gives null if the server did not answer, or the result ceased to be wanted.
 * @param {Server} server
 * @param {string} text
 * @param {Context} context
 * @param {() => boolean} isWanted
 * @returns {Promise<Found | null>}
 */
export async function search(server, text, context, isWanted) {
  const [places, bodies] = await Promise.all([
    server.getHead('places', {text, tick: context.frame.tick}),
    text ? matchingBodies(server, text, context, isWanted) : nearBodies(context.frame),
  ]);
  return places && bodies && isWanted() ? {places, ...bodies} : null;
}
