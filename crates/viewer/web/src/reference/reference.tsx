// The API reference, rendered from the server's own `/openapi.json`.
import { useEffect, useState } from "preact/hooks";
import { request } from "../net/api";
import { urlOf } from "../net/root";
import { ConnectionBanner } from "../shell/notice";
import { useTitle } from "../shell/route";
import { TopBar } from "../shell/top-bar";
import { nameOf, routesOf, schemaAnchor } from "./openapi";
import type { Body, Document, Route, Schemas } from "./openapi";
import { Fields, Prose, SchemaView } from "./schema";

const RETRY_MS = 1500;

/** With `schemas`, a body that only names one is spelt out in place. */
function BodyView({ body, schemas }: { body: Body; schemas?: Schemas | undefined }) {
  return (
    <>
      <Prose text={body.description} />
      {Object.entries(body.content ?? {}).map(([type, { schema }]) => (
        <div key={type}>
          {type !== "application/json" && <small>{type}</small>}
          {schema && <SchemaView schema={schemas?.[nameOf(schema) ?? ""] ?? schema} />}
        </div>
      ))}
    </>
  );
}

function accessOf({ security = [] }: Route): string {
  const ways = security.map((way) => Object.keys(way)[0]);
  if (!ways.some(Boolean)) return "No token";
  const where = ways.includes("queryToken") ? ", in the header or as ?token=" : "";
  return (ways.includes(undefined) ? "Token if needed" : "Token") + where;
}

function RouteView({ route, schemas }: { route: Route; schemas: Schemas | undefined }) {
  const parameters = (route.parameters ?? []).map((parameter) => ({
    ...parameter,
    place: parameter.in,
    isRequired: parameter.required ?? false,
    schema: parameter.schema ?? {},
  }));
  return (
    <article id={route.anchor} class="card entry">
      <h3>
        <span class={`method ${route.method}`}>{route.method.toUpperCase()}</span>{" "}
        <code>{route.path}</code>
      </h3>
      <p>
        <Prose text={[route.summary, route.description].filter(Boolean).join(" ")} />
      </p>
      <small>{accessOf(route)}</small>
      {parameters.length > 0 && <h4>Parameters</h4>}
      {parameters.length > 0 && <Fields fields={parameters} />}
      {route.requestBody && <h4>Body</h4>}
      {route.requestBody && <BodyView body={route.requestBody} schemas={schemas} />}
      <h4>Replies</h4>
      <dl class="fields replies">
        {Object.entries(route.responses).map(([status, body]) => (
          <div key={status}>
            <dt>
              <code>{status === "default" ? "otherwise" : status}</code>
            </dt>
            <dd>
              <BodyView body={body} schemas={status === "default" ? undefined : schemas} />
            </dd>
          </div>
        ))}
      </dl>
    </article>
  );
}

function useDocument() {
  const [api, setApi] = useState<Document>();
  const [failures, setFailures] = useState(0);
  useEffect(() => {
    request("/openapi.json")
      .then(async (reply) => setApi((await reply.json()) as Document))
      .catch(() => setTimeout(() => setFailures(failures + 1), RETRY_MS));
  }, [failures]);
  return { api, isLost: !api && failures > 0 };
}

export function Reference() {
  useTitle("API reference");
  const { api, isLost } = useDocument();
  const [filter, setFilter] = useState("");
  // The browser looks for a link's target at once, when it may be unloaded or filtered out.
  useEffect(() => {
    const reveal = () => {
      if (!document.getElementById(location.hash.slice(1))) setFilter("");
      requestAnimationFrame(() =>
        document.getElementById(location.hash.slice(1))?.scrollIntoView(),
      );
    };
    if (api && location.hash) reveal();
    addEventListener("hashchange", reveal);
    return () => removeEventListener("hashchange", reveal);
  }, [api]);
  const matches = (...texts: (string | undefined)[]) =>
    texts.join(" ").toLowerCase().includes(filter.trim().toLowerCase());
  const routes = (api ? routesOf(api) : []).filter((route) =>
    matches(route.method, route.path, route.summary),
  );
  const schemas = Object.entries(api?.components?.schemas ?? {}).filter(([name]) => matches(name));
  const groups = [...new Set(routes.map(({ group }) => group))].sort();
  const inGroup = (name: string) => routes.filter(({ group }) => group === name);

  return (
    <>
      <TopBar>
        <nav class="links">
          <a href={urlOf("/openapi.json")}>openapi.json</a>
          <a href={urlOf("/llms.txt")}>llms.txt</a>
        </nav>
      </TopBar>
      <ConnectionBanner isLost={isLost} />
      <div class="reference">
        <nav aria-label="Routes">
          <input
            type="search"
            placeholder="Filter routes and schemas"
            aria-label="Filter"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
          {groups.map((group) => (
            <div key={group}>
              <h2>{group}</h2>
              {inGroup(group).map(({ anchor, method, path }) => (
                <a key={anchor} href={`#${anchor}`} title={path}>
                  <span class={`method ${method}`}>{method.toUpperCase()}</span>
                  {path.replace("/api/arenas/{arenaId}/", "…/")}
                </a>
              ))}
            </div>
          ))}
        </nav>
        <main>
          <h1>
            API reference <small>{api?.info.version}</small>
          </h1>
          <p class="muted">
            <Prose text={api?.info.description} /> Send a token as{" "}
            <code>Authorization: Bearer TOKEN</code>.
          </p>
          {api && routes.length + schemas.length === 0 && <p class="empty">Nothing matches.</p>}
          {groups.map((group) => (
            <section key={group}>
              <h2>{group}</h2>
              {inGroup(group).map((route) => (
                <RouteView key={route.anchor} route={route} schemas={api?.components?.schemas} />
              ))}
            </section>
          ))}
          {schemas.length > 0 && <h2>Schemas</h2>}
          {schemas.map(([name, schema]) => (
            <article key={name} id={schemaAnchor(name)} class="card entry">
              <h3>{name}</h3>
              <p>
                <Prose text={schema.description} />
              </p>
              <SchemaView schema={schema} />
            </article>
          ))}
        </main>
      </div>
    </>
  );
}
