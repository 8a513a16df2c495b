// Requests to the server's HTTP routes.
import type { Schemas } from "../wire/schemas";
import { urlOf } from "./root";

/** How long to wait before asking again during an outage. */
export const RETRY_MS = 1500;

/** The request got no answer. */
export class Unreachable extends Error {}

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly code?: Schemas["ErrorCode"],
  ) {
    super(message);
  }
}

/** Whether the server, or a proxy before it, is away for now. */
export function isOutage(error: unknown): boolean {
  return !(error instanceof Refusal) || (error.status > 501 && error.code !== "server-full");
}

/** Whether another token might get what this one did not. */
export function isBarred(error: unknown): boolean {
  return error instanceof Refusal && [401, 403].includes(error.status);
}

/** A refusal's message, as a sentence for someone who has never read of a `gaii`. */
export function sentenceOf(error: unknown): string {
  return messageOf(error)
    .replaceAll("gaii", "name")
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/\.?$/, ".");
}

export interface RequestOptions {
  method?: string;
  body?: unknown;
  token?: string | undefined;
  signal?: AbortSignal;
}

export async function request(path: string, options: RequestOptions = {}): Promise<Response> {
  const { method = "GET", body, token, signal } = options;
  // No token has such a character, and a header could not carry it.
  if (token && /[^ -~]/.test(token)) {
    const why =
      "This token has a character that no token has, so it may be cut short. Copy it again.";
    throw new Refusal(why, 401, "unauthorized");
  }
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  const sent = { method, headers, signal, body: body === undefined ? null : JSON.stringify(body) };
  const reply = await fetch(urlOf(path), sent).catch(() => {
    throw new Unreachable("The server cannot be reached.");
  });
  if (reply.ok) return reply;
  const { error } = (await reply.json().catch(() => ({}))) as Partial<Schemas["Refusal"]>;
  const message = error?.message ?? `The server answered ${reply.status}.`;
  throw new Refusal(message, reply.status, error?.code);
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
