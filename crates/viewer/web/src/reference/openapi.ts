// The parts of OpenAPI 3.1 that the reference reads itself, and the renderer's anchors for them.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  title?: string;
  description?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  enum?: unknown[];
  items?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

export interface Operation {
  summary: string;
  description: string;
  parameters?: { name: string; in: string; description?: string }[];
}

export interface Document {
  info: { description: string };
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}

/** A schema and its inline parts, which the page shows as one table. */
export function partsOf(schema: Schema): Schema[] {
  const { allOf = [], anyOf = [], oneOf = [], items } = schema;
  return [schema, ...[...allOf, ...anyOf, ...oneOf, ...(items ? [items] : [])].flatMap(partsOf)];
}

export function routesOf({ paths }: Document) {
  return Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, operation]) => ({
      name: `${method.toUpperCase()} ${path}`,
      anchor: `${method}${path}`
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, "-")
        .replace(/-$/, ""),
      operation,
    })),
  );
}

export const schemaAnchor = (name: string) => `cmp--schemas-${name.toLowerCase()}`;
