// The parts of OpenAPI 3.1 that the reference shows.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema | boolean;
  additionalProperties?: Schema | boolean;
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
}

export type Schemas = Record<string, Schema>;

export const nameOf = (schema: Schema) => schema.$ref?.split("/").at(-1);

export interface Body {
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  summary?: string;
  description?: string;
  tags?: string[];
  security?: Record<string, unknown>[];
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    description?: string;
    schema?: Schema;
  }[];
  requestBody?: Body;
  responses: Record<string, Body>;
}

export interface Document {
  info: { title: string; version: string; description?: string };
  paths: Record<string, Record<string, Operation>>;
  components?: { schemas?: Schemas };
}

export interface Route extends Operation {
  method: string;
  path: string;
  group: string;
  anchor: string;
}

const METHODS = ["get", "post", "put", "patch", "delete"];

export function routesOf({ paths }: Document): Route[] {
  return Object.entries(paths).flatMap(([path, item]) =>
    METHODS.flatMap((method) => {
      const operation = item[method];
      if (!operation) return [];
      const anchor = `${method}${path}`.replace(/\W+/g, "-");
      return { ...operation, method, path, anchor, group: operation.tags?.[0] ?? "other" };
    }),
  );
}

export const schemaAnchor = (name: string) => `schema-${name}`;
