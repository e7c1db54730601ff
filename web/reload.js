// When the server or the token is no longer the same, nothing that the page holds can be trusted:
// not the world, the IDs, nor even the page's own files. So it is loaded again.

/**
 * What a page leaves for the one that replaces it.
 * @typedef {{token: string, title: string, restarted: boolean}} Handover
 */

/** @param {Handover} handover */
export function reload(handover) {
  history.replaceState(handover, '');
  location.reload();
}

/** @returns {Handover | null} */
export function takeHandover() {
  const handover = history.state;
  history.replaceState(null, '');
  return handover;
}
