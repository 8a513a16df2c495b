// The token that this tab has for an arena or a replay. It is kept out of the address, which gets
// shared, shows on a big screen and stays in the history.

const keyOf = (path: string) => `tickpit.token ${path}`;

export function keepToken(path: string, token: string | undefined): void {
  if (token) sessionStorage.setItem(keyOf(path), token);
}

export function keptToken(path: string): string | undefined {
  return sessionStorage.getItem(keyOf(path)) ?? undefined;
}
