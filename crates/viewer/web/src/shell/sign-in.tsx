// The host's sign-in and sign-out.
import { useState } from "preact/hooks";
import { Dialog } from "./dialog";
import { Form } from "./form";
import type { Host } from "./host";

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
          <Form
            action="Sign in"
            onSubmit={async (field) => {
              await host.signIn(field("token") ?? "");
              setOpen(false);
            }}
          >
            <label class="wide">
              <span>Host token</span>
              <input name="token" type="password" autocomplete="off" required />
            </label>
          </Form>
        </Dialog>
      )}
    </>
  );
}
