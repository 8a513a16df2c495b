// A JSON Schema in words and tables, with links to the schemas that it names.
import type { ComponentChildren } from "preact";
import { nameOf, schemaAnchor, type Schema } from "./openapi";

/** Descriptions are Markdown, of which they use only code spans. */
export function Prose({ text }: { text: string | undefined }) {
  const parts = text?.split("`") ?? [];
  return <>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

const isNull = (schema: Schema) => schema.type === "null";
const choicesOf = (schema: Schema) =>
  (schema.oneOf ?? schema.anyOf)?.filter((each) => !isNull(each));
const partOf = (part: Schema | boolean | undefined) =>
  typeof part === "object" ? part : undefined;

function joined(parts: ComponentChildren[], word: string): ComponentChildren[] {
  return parts.flatMap((part, index) => (index ? [word, part] : [part]));
}

function limitsOf(schema: Schema): string {
  const range = (least: number | undefined, most: number | undefined, unit: string) => {
    if (least === undefined) return most === undefined ? [] : `up to ${most}${unit}`;
    return most === undefined ? `from ${least}${unit}` : `${least} to ${most}${unit}`;
  };
  return [
    range(schema.minimum, schema.maximum, ""),
    range(schema.minLength, schema.maxLength, " characters"),
    range(schema.minItems, schema.maxItems, " items"),
    schema.default === undefined ? [] : `default ${JSON.stringify(schema.default)}`,
  ]
    .flat()
    .join(", ");
}

function typeOf(schema: Schema): ComponentChildren {
  const name = nameOf(schema);
  if (name) return <a href={`#${schemaAnchor(name)}`}>{name}</a>;
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (values)
    return joined(
      values.map((value, at) => <code key={at}>{JSON.stringify(value)}</code>),
      " ",
    );
  const [items, entries] = [partOf(schema.items), partOf(schema.additionalProperties)];
  if (items) return ["list of ", typeOf(items)];
  if (entries) return ["map of ", typeOf(entries)];
  const choices = choicesOf(schema);
  if (choices) return joined(choices.map(typeOf), " or ");
  if (schema.allOf) return joined(schema.allOf.map(typeOf), " and ");
  return [schema.type ?? "any"]
    .flat()
    .filter((type) => type !== "null")
    .join(" or ");
}

function hasFields(schema: Schema | undefined): boolean {
  const parts = schema && (choicesOf(schema) ?? schema.allOf ?? [partOf(schema.items)]);
  return schema?.properties !== undefined || (parts?.some(hasFields) ?? false);
}

export interface Field {
  name: string;
  /** Where a parameter goes. */
  place?: string;
  isRequired: boolean;
  schema: Schema;
  description?: string | undefined;
}

export function Fields({ fields }: { fields: Field[] }) {
  return (
    <dl class="fields">
      {fields.map(({ name, place, isRequired, schema, description }) => (
        <div key={name}>
          <dt>
            <code>{name}</code>
            <small>{[place, !isRequired && "optional"].filter(Boolean).join(", ")}</small>
          </dt>
          <dd>
            <Plain schema={schema} />
            <Prose
              text={description ?? schema.description ?? choicesOf(schema)?.[0]?.description}
            />
            {hasFields(schema) && <SchemaView schema={schema} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function SchemaView({ schema }: { schema: Schema }) {
  if (!hasFields(schema)) return <Plain schema={schema} />;
  const { properties, required = [], allOf } = schema;
  const choices = choicesOf(schema);
  if (properties) {
    const fields = Object.entries(properties)
      .map(([name, each]) => ({ name, schema: each, isRequired: required.includes(name) }))
      // The field that tells one variant from another reads best first.
      .sort((a, b) => Number(b.name === "type") - Number(a.name === "type"));
    return <Fields fields={fields} />;
  }
  const parts = choices ?? allOf ?? [partOf(schema.items) ?? {}];
  return (
    <>
      {parts.length > 1 && <p class="muted">{choices ? "One of:" : "All of:"}</p>}
      {parts.map((part, index) => (
        <div key={index} class={parts.length > 1 ? "variant" : undefined}>
          <Prose text={part.description} />
          <SchemaView schema={part} />
        </div>
      ))}
    </>
  );
}

function Plain({ schema }: { schema: Schema }) {
  return (
    <p class="type">
      {typeOf(schema)} <small>{limitsOf(schema)}</small>
    </p>
  );
}
