// Carries a live view's token over to its replay, without putting it in a link that gets shared.

const keyOf = (src: string) => `tickpit.replayToken ${src}`;

export function lendToken(src: string, token: string | undefined): void {
  if (token) sessionStorage.setItem(keyOf(src), token);
}

export function lentToken(src: string): string | undefined {
  return sessionStorage.getItem(keyOf(src)) ?? undefined;
}
