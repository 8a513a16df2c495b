// Finds routes, parameters, schemas, fields and values by name. The renderer's own search cannot say
// where a field is.
import { partsOf, routesOf, schemaAnchor, type Document, type Schema } from "./openapi";

export interface Entry {
  name: string;
  /** What it is, and of what. */
  place: string;
  description: string;
  anchor: string;
  /** For a value, the field that takes it. */
  field?: string;
}

const describe = (schema: Schema) =>
  partsOf(schema).find((it) => it.description)?.description ?? "";

function entriesIn(schema: Schema, owner: string, field?: string): Entry[] {
  const anchor = schemaAnchor(owner);
  const place = `Value of ${field ? `${owner}.${field}` : owner}`;
  return partsOf(schema).flatMap((part) => [
    ...(part.enum ?? []).map((it) => ({ name: String(it), place, description: "", anchor, field })),
    ...Object.entries(part.properties ?? {}).flatMap(([name, inner]) => [
      { name, place: `Field of ${owner}`, description: describe(inner), anchor },
      ...entriesIn(inner, owner, name),
    ]),
  ]);
}

export function indexOf(api: Document): Entry[] {
  const routes = routesOf(api).flatMap(({ name, anchor, operation }) => [
    { name, place: "Route", description: operation.summary, anchor },
    ...(operation.parameters ?? [])
      .filter((parameter) => parameter.in === "query")
      .map(({ name: parameter, description = "" }) => {
        return { name: parameter, place: `Parameter of ${name}`, description, anchor };
      }),
  ]);
  const schemas = Object.entries(api.components.schemas).flatMap(([name, schema]) => [
    { name, place: "Schema", description: schema.description ?? "", anchor: schemaAnchor(name) },
    ...entriesIn(schema, name),
  ]);
  // The variants of one schema often share a field.
  const unique = new Map([...routes, ...schemas].map((it) => [`${it.name} ${it.place}`, it]));
  return [...unique.values()];
}

/** `energy_reserve` and `energy reserve` both find `energyReserve`. */
const fold = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");

/** Whole names come first, then beginnings, then other parts of names, and then descriptions. */
export function search(index: Entry[], query: string): Entry[] {
  // Of a path such as `state.awaitingYou`, the index has the last name.
  const wanted = fold(/^[\w.[\]]+\.(\w+)$/.exec(query.trim())?.[1] ?? query);
  if (!wanted) return [];
  const tests = [
    ({ name }: Entry) => fold(name) === wanted,
    ({ name }: Entry) => fold(name).startsWith(wanted),
    ({ name }: Entry) => fold(name).includes(wanted),
    ({ description }: Entry) => fold(description).includes(wanted),
  ];
  return [...new Set(tests.flatMap((test) => index.filter(test)))];
}
