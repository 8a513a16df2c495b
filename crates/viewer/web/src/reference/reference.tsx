// The API reference, rendered from the server's own `/openapi.json`.
import { useEffect, useRef, useState } from "preact/hooks";
import { isOutage, messageOf, request, RETRY_MS } from "../net/api";
import { urlOf } from "../net/root";
import { ConnectionBanner, Failure } from "../shell/notice";
import { useTitle } from "../shell/route";
import { TopBar } from "../shell/top-bar";
import type { Document } from "./openapi";
import type { Renderer } from "./renderer";
import { SearchBox } from "./search-box";

function useDocument() {
  const [api, setApi] = useState<Document>();
  const [failures, setFailures] = useState(0);
  const [refusal, setRefusal] = useState<string>();
  useEffect(() => {
    request("/openapi.json")
      .then(async (reply) => setApi((await reply.json()) as Document))
      .catch((error: unknown) => {
        if (isOutage(error)) setTimeout(() => setFailures(failures + 1), RETRY_MS);
        else setRefusal(`The server did not give its /openapi.json. ${messageOf(error)}`);
      });
  }, [failures]);
  return { api, refusal, isLost: !api && !refusal && failures > 0 };
}

/** It loads after the document has come, so the server is known to be there. */
function useRenderer(api: Document | undefined) {
  const container = useRef<HTMLDivElement>(null);
  const [renderer, setRenderer] = useState<Renderer>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    if (!api) return;
    let isWanted = true;
    let mounted: Renderer | undefined;
    import("./renderer")
      .then(({ mountRenderer }) => {
        if (!isWanted || !container.current) return;
        mounted = mountRenderer(container.current, api);
        setRenderer(mounted);
      })
      .catch((error: unknown) =>
        setFailure(`The reference did not load; reload the page. ${messageOf(error)}`),
      );
    return () => {
      isWanted = false;
      mounted?.dispose();
    };
  }, [api]);
  return { container, renderer, failure };
}

export function Reference() {
  useTitle("API reference");
  const { api, refusal, isLost } = useDocument();
  const { container, renderer, failure } = useRenderer(api);
  return (
    <div class="reference">
      <TopBar>
        {api && renderer && <SearchBox api={api} onPick={renderer.show} />}
        <nav class="links">
          <a href={urlOf("/openapi.json")}>openapi.json</a>
          <a href={urlOf("/llms.txt")}>llms.txt</a>
        </nav>
      </TopBar>
      <ConnectionBanner isLost={isLost} />
      <Failure message={refusal ?? failure} />
      <div ref={container} class="reference-body" />
    </div>
  );
}
