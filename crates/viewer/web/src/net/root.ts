// Where the server is. Behind a proxy, all of its paths may begin with a prefix.

/** The prefix, with no slash at its end. The server puts it in the address of the app's script. */
export const ROOT = /^(.*)\/assets\/[^/]+$/.exec(new URL(import.meta.url).pathname)?.[1] ?? "";

/** The whole URL of one of the server's paths. */
export function urlOf(path: string): string {
  return location.origin + ROOT + path;
}

/** The server's own path for a browser's, which may have come with the prefix or without it. */
export function withoutRoot(pathname: string): string {
  return `${pathname}/`.startsWith(`${ROOT}/`) ? pathname.slice(ROOT.length) : pathname;
}
