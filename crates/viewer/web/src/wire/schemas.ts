// The server's wire types, by their names in /openapi.json.
import type { components } from "./generated";

export type Schemas = components["schemas"];

/** A wire type with some of its fields made optional, for data that may lack them. */
export type Optional<Type, Key extends keyof Type> = Omit<Type, Key> & Partial<Pick<Type, Key>>;
