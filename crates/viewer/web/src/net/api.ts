// Requests to the server's HTTP routes.
import { urlOf } from "./root";

/** The server answered, and said no. Any other error means that it could not be reached. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export interface RequestOptions {
  method?: string;
  body?: unknown;
  token?: string | undefined;
  signal?: AbortSignal;
}

export async function request(path: string, options: RequestOptions = {}): Promise<Response> {
  const { method = "GET", body, token, signal } = options;
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const sent = { method, headers, signal, body: body === undefined ? null : JSON.stringify(body) };
  const reply = await fetch(urlOf(path), sent).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (reply.ok) return reply;
  const refusal = (await reply.json().catch(() => ({}))) as { error?: { message: string } };
  throw new Refusal(refusal.error?.message ?? `The server answered ${reply.status}.`, reply.status);
}

/** The `data` of a route's reply. */
export async function call<Data>(path: string, options?: RequestOptions): Promise<Data> {
  const reply = await request(path, options);
  return ((await reply.json()) as { data: Data }).data;
}

export function arenaPath(arenaId: string): string {
  return `/api/arenas/${encodeURIComponent(arenaId)}`;
}

export function matchPath(sessionId: string): string {
  return `/api/matches/${encodeURIComponent(sessionId)}`;
}

export function replayPath(sessionId: string): string {
  return `${matchPath(sessionId)}/replay`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
