// The app's icons, and a button that shows only one.

const STROKES = {
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  target: "M12 2v5M12 17v5M2 12h5M17 12h5M5 12a7 7 0 1 0 14 0a7 7 0 1 0-14 0",
  eye: "M2 12q10-13 20 0q-10 13-20 0M9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  back: "M6 5v14M19 5l-9 7 9 7z",
  forward: "M18 5v14M5 5l9 7-9 7z",
  previous: "M11 6l-6 6 6 6M19 6l-6 6 6 6",
  next: "M13 6l6 6-6 6M5 6l6 6-6 6",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  check: "M4 13l5 5L20 7",
  close: "M6 6l12 12M18 6L6 18",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  trophy: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H3q0 5 4.5 5M17 6h4q0 5-4.5 5M12 14v6M8 20h8",
  panel: "M3 5h18v14H3zM15 5v14",
};

type IconName = keyof typeof STROKES;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  );
}

interface Props {
  icon: IconName;
  label: string;
  /** The key that does the same. */
  hint?: string | undefined;
  isOn?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, hint, isOn, disabled, onClick }: Props) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-pressed={isOn}
      title={hint ? `${label} (${hint})` : label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
