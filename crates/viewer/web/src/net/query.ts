// The query of a route, or of the page's address.

/** Adds to the query that `path` may already have. Empty values are left out. */
export function withQuery(path: string, query: Record<string, string | undefined>): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  if (pairs.length === 0) return path;
  const search = new URLSearchParams(pairs).toString();
  return `${path}${path.includes("?") ? "&" : "?"}${search}`;
}

/** Undefined if it is absent, or is anything else. */
export function wholeNumberIn(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name) ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
