// `GET /feel`, which the panel shows.
import { request } from "../net/api";
import type { Schemas } from "../wire/schemas";

export type Feel = Schemas["FeelView"];

export async function fetchFeel(arena: string, unit: string, token: string | undefined) {
  const query = new URLSearchParams({ arena, unit, id: unit });
  return (await (await request(`/feel?${query.toString()}`, { token })).json()) as Feel;
}
