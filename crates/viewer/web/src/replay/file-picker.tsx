// A button that picks a replay file.

export function FilePicker({ onFile }: { onFile: (file: File) => void }) {
  return (
    <label class="button file-picker">
      Open a replay file
      <input
        type="file"
        onChange={(event) => {
          const file = event.currentTarget.files?.[0];
          if (file) onFile(file);
          event.currentTarget.value = "";
        }}
      />
    </label>
  );
}
