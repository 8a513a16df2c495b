// An account's key, which opens its replays. It is only in memory, so a reload forgets it.
import { useEffect, useState } from "preact/hooks";
import { identify } from "../net/identify";
import type { AccountKey } from "../wire/league";
import { TokenForm } from "./token-form";

let held: AccountKey | undefined;
const listeners = new Set<(account: AccountKey | undefined) => void>();

export function holdAccount(account: AccountKey | undefined): void {
  held = account;
  for (const listener of listeners) listener(account);
}

export function useAccount(): AccountKey | undefined {
  const [account, setAccount] = useState(held);
  useEffect(() => {
    setAccount(held);
    listeners.add(setAccount);
    return () => void listeners.delete(setAccount);
  }, []);
  return account;
}

export function KeyForm({ onDone }: { onDone?: () => void }) {
  const submit = async (key: string) => {
    const identity = await identify(key);
    const name = identity?.role === "account" && identity.name;
    if (!name) throw new Error("That is not the key of an account on this server.");
    holdAccount({ name, key });
    onDone?.();
  };
  return <TokenForm label="Account key" action="Use this key" onToken={submit} />;
}
