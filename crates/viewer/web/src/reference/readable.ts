// Makes the document easier to read in RapiDoc, which by itself names no schema and links to none.
import { partsOf, routesOf, schemaAnchor, type Document, type Schema } from "./openapi";

type Schemas = Record<string, Schema>;

const SCHEMAS = "#/components/schemas/";
/** Where the routes find their schemas, which nest all the way down. */
const NESTED = "x-nested";

const codeLink = (name: string, anchor: string) => `[\`${name}\`](#${anchor})`;

/** A copy, with each text of one key changed. */
function rewritten<Value>(value: Value, key: string, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (ownKey, member: unknown) =>
    ownKey === key && typeof member === "string" ? change(member) : member,
  ) as Value;
}

function withLinksInProse(api: Document): Document {
  const anchors = new Map([
    ...Object.keys(api.components.schemas).map((name) => [name, schemaAnchor(name)] as const),
    ...routesOf(api).map(({ name, anchor }) => [name, anchor] as const),
  ]);
  return rewritten(api, "description", (prose) =>
    prose.replace(/`([^`\n]+)`/g, (code, name: string) => {
      const anchor = anchors.get(name);
      return anchor ? codeLink(name, anchor) : code;
    }),
  );
}

/** Null in an optional field is the same as leaving it out, and as a variant it would take four rows. */
function withoutNull(field: Schema): Schema {
  const { oneOf, ...rest } = field;
  const [only, ...others] = oneOf?.filter((variant) => variant.type !== "null") ?? [];
  return only && others.length === 0 ? { ...rest, ...only } : field;
}

function tagOf(variant: Schema): string | undefined {
  const tag = variant.properties?.type?.enum?.[0];
  return typeof tag === "string" ? tag : variant.allOf?.map(tagOf).find(Boolean);
}

function tidy({ properties = {}, required = [], oneOf = [] }: Schema): void {
  for (const [name, field] of Object.entries(properties)) {
    if (!required.includes(name)) properties[name] = withoutNull(field);
  }
  for (const variant of oneOf) variant.title ??= tagOf(variant);
}

/** The list of schemas is one page. With every object nested in it, that takes seconds to draw. */
function linkToObject(field: Schema, schemas: Schemas): void {
  for (const part of partsOf(field)) {
    const name = part.$ref?.slice(SCHEMAS.length) ?? "";
    const target = schemas[name];
    if (!target || !partsOf(target).some(({ properties }) => properties)) continue;
    delete part.$ref;
    part.type = "object";
    const about = part.description ?? target.description ?? "";
    // A list's row shows the list's description, and not its items'.
    field.description = `${codeLink(name, schemaAnchor(name))} ${field.description ?? about}`;
  }
}

export function readable(api: Document): object {
  const copy = withLinksInProse(api);
  const { schemas } = copy.components;
  const parts = Object.values(schemas).flatMap(partsOf);
  parts.forEach(tidy);

  const [paths, nested] = rewritten([copy.paths, schemas] as const, "$ref", (target) =>
    target.replace(SCHEMAS, `#/${NESTED}/`),
  );
  for (const [name, schema] of Object.entries(nested)) if (schema.properties) schema.title = name;

  const fields = parts.flatMap(({ properties = {} }) => Object.values(properties));
  for (const field of fields) linkToObject(field, schemas);
  return { ...copy, paths, [NESTED]: nested };
}
