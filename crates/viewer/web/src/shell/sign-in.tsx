// The host's sign-in and sign-out.
import { useState } from "preact/hooks";
import { Dialog } from "./dialog";
import type { Host } from "./host";
import { TokenForm } from "./token-form";

export function SignIn({ host }: { host: Host }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {host.token && <span class="chip host">Host</span>}
      <button onClick={host.token ? host.signOut : () => setOpen(true)}>
        {host.token ? "Sign out" : "Sign in"}
      </button>
      {isOpen && (
        <Dialog title="Sign in as the host" onClose={() => setOpen(false)}>
          <p class="muted">
            <code>tickpit serve</code> prints the token. It makes, steers and shows every arena.
          </p>
          <TokenForm
            label="Host token"
            action="Sign in"
            onToken={async (token) => {
              await host.signIn(token);
              setOpen(false);
            }}
          />
        </Dialog>
      )}
    </>
  );
}
