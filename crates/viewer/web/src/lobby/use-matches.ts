// The finished matches: the latest kept fresh, and earlier pages on request.
import { useState } from "preact/hooks";
import { call } from "../net/api";
import { useResource } from "../net/use-resource";
import type { MatchPage } from "../wire/api";

const PATH = "/api/matches?limit=8";
const REFRESH_MS = 4000;

export function useMatches(token: string | undefined) {
  const latest = useResource<MatchPage>(PATH, token, REFRESH_MS);
  const [paged, setPaged] = useState<MatchPage>();
  const all = [...(latest.data?.matches ?? []), ...(paged?.matches ?? [])];
  const matches = [...new Map(all.map((match) => [match.sessionId, match])).values()];
  const cursor = (paged ?? latest.data)?.nextCursor;

  const loadEarlier = async (from: string) => {
    const page = await call<MatchPage>(`${PATH}&cursor=${encodeURIComponent(from)}`, { token });
    setPaged({ ...page, matches: [...matches, ...page.matches] });
  };
  return {
    matches: latest.data && matches,
    refresh: latest.refresh,
    loadEarlier: cursor === undefined ? undefined : () => loadEarlier(cursor),
  };
}
