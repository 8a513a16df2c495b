// Writes src/wire/generated.ts from the schemas in the server's OpenAPI document.
// With --check it writes nothing, and fails if that file is stale.
/* global fetch */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import openapiTS, { astToString } from "openapi-typescript";
import { format, resolveConfig } from "prettier";

const web = path.resolve(import.meta.dirname, "..");
const output = path.join(web, "src/wire/generated.ts");
const binary = process.env.TICKPIT ?? path.join(web, "../../../target/debug/tickpit");

const HEADER =
  "// Generated from /openapi.json by `npm run wire-types`. Change the Rust types, not this file.\n\n";

/** Starts a server with an empty data folder, for as long as it takes to read its document. */
async function fetchDocument() {
  const data = await mkdtemp(path.join(tmpdir(), "tickpit-wire-types-"));
  // A TICKPIT_* setting of the caller's could point the server at a real database.
  const settings = Object.entries(process.env).filter(([name]) => !name.startsWith("TICKPIT_"));
  const flags = ["--port", "0", "--data", data, "--no-demo", "--log-level", "error"];
  const server = spawn(binary, ["serve", ...flags, "--stop-with-stdin"], {
    env: Object.fromEntries(settings),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = new Promise((resolve) => server.once("close", resolve));
  try {
    const [greeting] = await Promise.race([
      once(createInterface(server.stdout), "line"),
      once(server, "exit").then(
        () => Promise.reject(new Error(`${binary} ended before it served`)),
        (cause) => Promise.reject(new Error(`cannot run ${binary}; run cargo build`, { cause })),
      ),
    ]);
    return await (await fetch(`${greeting.replace("listening on ", "")}/openapi.json`)).json();
  } finally {
    server.kill();
    await closed;
    await rm(data, { recursive: true, force: true });
  }
}

/**
 * The document allows null in every optional field, because the server accepts it in requests. The
 * server never sends it there, which tests/openapi_fields.rs checks.
 */
function dropNullFromOptionalFields(schema) {
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    if (schema.required?.includes(name)) continue;
    if (Array.isArray(field.type)) field.type = field.type.filter((type) => type !== "null");
    if (field.oneOf) field.oneOf = field.oneOf.filter((option) => option.type !== "null");
  }
}

/** A list of fixed length, such as a 3D vector, becomes a tuple. */
function makeFixedListATuple(schema) {
  if (schema.minItems === undefined || schema.minItems !== schema.maxItems) return;
  schema.prefixItems = Array.from({ length: schema.minItems }, () => schema.items);
  delete schema.items;
}

function forEachObject(value, visit) {
  if (typeof value !== "object" || value === null) return;
  visit(value);
  for (const inner of Object.values(value)) forEachObject(inner, visit);
}

const { openapi, info, components } = await fetchDocument();
const { schemas } = components;
forEachObject(schemas, dropNullFromOptionalFields);
forEachObject(schemas, makeFixedListATuple);
const types = await openapiTS(
  { openapi, info, components: { schemas } },
  { defaultNonNullable: false },
);
const style = { ...(await resolveConfig(output)), filepath: output };
const text = await format(HEADER + astToString(types), style);

if (!process.argv.includes("--check")) {
  await writeFile(output, text);
} else if (text !== (await readFile(output, "utf8"))) {
  process.stderr.write("src/wire/generated.ts is stale. Run `npm run wire-types` and commit it.\n");
  process.exitCode = 1;
}
