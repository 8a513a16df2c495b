// Asks the server whose a token is.
import type { Identity } from "../wire/api";
import { call, Refusal } from "./api";

/** Undefined for a token that the server does not know. */
export async function identify(token: string): Promise<Identity | undefined> {
  try {
    return await call<Identity>("/api/whoami", { token });
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) return undefined;
    throw error;
  }
}
