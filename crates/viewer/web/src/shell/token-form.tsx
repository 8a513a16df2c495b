// Asks for a token. A whole link that carries one will do too.
import { Form } from "./form";

const MAX_LENGTH = 2000;

interface Props {
  label: string;
  action: string;
  onToken: (token: string) => Promise<void> | void;
}

export function TokenForm({ label, action, onToken }: Props) {
  const tokenIn = (text: string) => /[?&#]token=([^&#]+)/.exec(text)?.[1] ?? text;
  return (
    <Form action={action} onSubmit={(field) => onToken(tokenIn(field("token") ?? ""))}>
      <label class="wide">
        <span>{label}</span>
        <input name="token" type="password" autocomplete="off" maxLength={MAX_LENGTH} required />
      </label>
    </Form>
  );
}
