// RapiDoc, set up for this server. This module and RapiDoc load only on the reference's page.
import "rapidoc";
import type { RapiDocAttributes } from "rapidoc";
import { urlOf } from "../net/root";
import type { Document } from "./openapi";
import { readable } from "./readable";
import type { Entry } from "./search-index";
import shadowCss from "./shadow.css?inline";

const SETTINGS: RapiDocAttributes = {
  "render-style": "focused",
  layout: "column",
  "color-scheme": "dark",
  "scroll-behavior": "auto",
  "show-header": "false",
  "show-components": "true",
  "show-method-in-nav-bar": "as-colored-text",
  "nav-item-spacing": "compact",
  "schema-style": "table",
  "schema-expand-level": "1",
  "schema-description-expanded": "true",
  "allow-search": "false",
  "allow-advanced-search": "false",
  // Its Try button calls this server, and no other.
  "allow-server-selection": "false",
  "server-url": urlOf(""),
  "default-api-server": urlOf(""),
};

// The page's styles do not reach into these Lit elements, and they name too few of their parts.
const sheet = new CSSStyleSheet();
sheet.replaceSync(shadowCss);
for (const name of ["rapi-doc", "api-request", "schema-table"]) {
  const element = customElements.get(name) as { elementStyles?: CSSStyleSheet[] } | undefined;
  element?.elementStyles?.push(sheet);
}

/** The groups of rows that a row of a schema's table is in. Each follows the row that opens it. */
function groupsAround(row: Element): Element[] {
  const group = row.parentElement?.closest(".object-body");
  return group ? [group, ...groupsAround(group)] : [];
}

/** A table has the fields of nested schemas too, so the outermost row of a name is its own. */
function rowNamed(table: ParentNode, name = ""): Element | undefined {
  const rows = table.querySelectorAll(`.tr:has(.key-label[title="${CSS.escape(name)}"])`);
  return [...rows].sort((a, b) => groupsAround(a).length - groupsAround(b).length)[0];
}

function reveal(row: Element): void {
  for (const { previousElementSibling: opener } of groupsAround(row)) {
    opener?.querySelector<HTMLElement>(".obj-toggle[aria-expanded=false]")?.click();
  }
  row.setAttribute("aria-current", "true");
  row.scrollIntoView({ block: "center" });
}

export interface Renderer {
  show: (entry: Entry) => void;
  dispose: () => void;
}

export function mountRenderer(container: HTMLElement, api: Document): Renderer {
  const element = document.createElement("rapi-doc");
  for (const [name, value] of Object.entries(SETTINGS)) element.setAttribute(name, String(value));
  container.append(element);
  element.loadSpec(readable(api));

  let marked: Element | undefined;
  const show = async ({ anchor, name, field }: Entry) => {
    // RapiDoc replaces the address, so Back would have nothing to return to.
    history.pushState(null, "", `#${anchor}`);
    await element.scrollToPath(anchor);
    const table = element.shadowRoot?.querySelector(`#${anchor} schema-table`)?.shadowRoot;
    marked?.removeAttribute("aria-current");
    marked = table ? (rowNamed(table, name) ?? rowNamed(table, field)) : undefined;
    if (marked) reveal(marked);
  };
  return { show: (entry) => void show(entry), dispose: () => element.remove() };
}
