// The part of an address after #: a view's id, and its settings.

export function parseAddress(hash = location.hash) {
  const [, id, query] = hash.match(/^#?\/?([^?]*?)\/?(?:\?(.*))?$/s) ?? [];
  return { id, query: new URLSearchParams(query) };
}

/** @param {string} id @param {Record<string, string>} [query] */
export function address(id, query = {}) {
  const pairs = Object.entries(query).map(
    ([name, value]) => `${name}=${encodeURIComponent(value.toWellFormed())}`,
  );
  return `#/${id}${pairs.length > 0 ? '?' : ''}${pairs.join('&')}`;
}
