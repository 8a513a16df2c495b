// Makes an account and shows its key, or says whom to ask for one.
import { useState } from "preact/hooks";
import { call } from "../net/api";
import { CopyField } from "../shell/copy-field";
import { Form, type Fields } from "../shell/form";
import type { AccountKey, League } from "../wire/league";

interface Props {
  league: League;
  /** The code that the link came with. */
  invite: string | undefined;
  account: AccountKey | undefined;
  onMade: (account: AccountKey) => void;
}

export function Registration({ league, invite, account, onMade }: Props) {
  const [hasCode, setHasCode] = useState(invite !== undefined);
  if (account) {
    return (
      <>
        <p>
          The account{" "}
          <b>
            <bdi>{account.name}</bdi>
          </b>{" "}
          is yours. This is its key:
        </p>
        <CopyField label="Your key" text={account.key} wraps />
        <p class="key-warning" role="alert">
          <b>Save this key now. It is shown only once,</b> and is gone when you leave this page.
          Keep it secret: whoever has it plays as you. If you lose it, ask the host for a new one.
        </p>
      </>
    );
  }
  if (!league.openRegistration && !hasCode) {
    return (
      <>
        <p>Ask the host for a key, or for an invite with which to make your own account.</p>
        <button onClick={() => setHasCode(true)}>I have an invite code</button>
      </>
    );
  }
  const create = async (field: Fields) => {
    const body = { name: field("name") ?? "", invite: field("invite") };
    onMade(await call<AccountKey>("/api/accounts", { method: "POST", body }));
  };
  return (
    <>
      <p>Make an account. Its name is shown on the leaderboard. If you have a key, go to step 2.</p>
      <Form action="Make my account" onSubmit={create}>
        <label>
          <span>Name</span>
          <input name="name" autocomplete="off" required />
        </label>
        {hasCode && (
          <label>
            <span>Invite code</span>
            <input
              name="invite"
              defaultValue={invite}
              autocomplete="off"
              required={!league.openRegistration}
            />
          </label>
        )}
      </Form>
    </>
  );
}
