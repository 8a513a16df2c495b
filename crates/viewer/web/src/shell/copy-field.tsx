// Text to copy, with a button that does it.
import { useRef, useState } from "preact/hooks";
import { IconButton } from "./icon";

interface Props {
  label: string;
  text: string;
  /** Shows all of the text, on as many lines as it needs. */
  wraps?: boolean;
}

export function CopyField({ label, text, wraps }: Props) {
  const ref = useRef<HTMLInputElement>(null);
  const block = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState<"Copied" | "Selected: copy it now">();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // A page on plain HTTP has no clipboard, unless it is on this machine.
      ref.current?.select();
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setOutcome("Selected: copy it now");
    }
    setTimeout(() => setOutcome(undefined), 2500);
  };
  return (
    <div class="copy-field">
      {wraps ? (
        <code ref={block} role="group" aria-label={label}>
          {text}
        </code>
      ) : (
        <input
          ref={ref}
          readOnly
          value={text}
          aria-label={label}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      <IconButton
        icon={outcome === "Copied" ? "check" : "copy"}
        label={`Copy: ${label}`}
        onClick={() => void copy()}
      />
      <span role="status">{outcome}</span>
    </div>
  );
}
