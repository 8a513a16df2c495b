// Opens the replay view on a file that is dropped on any page, or picked.
import { useCallback, useEffect, useState } from "preact/hooks";
import { hashOf } from "../shell/route";

export function useDroppedFile(): [File | undefined, (file: File) => void] {
  const [file, setFile] = useState<File>();
  const open = useCallback(
    (chosen: File) => {
      // A link to a moment in a file has no `src`, and keeps its moment for the first file.
      const isAwaited = !file && location.hash.startsWith("#/replay?t=");
      if (!isAwaited) location.assign(hashOf("replay"));
      setFile(chosen);
    },
    [file],
  );

  useEffect(() => {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const dropped = event.type === "drop" && event.dataTransfer.files[0];
      if (dropped) open(dropped);
    };
    addEventListener("dragover", onDrag);
    addEventListener("drop", onDrag);
    return () => {
      removeEventListener("dragover", onDrag);
      removeEventListener("drop", onDrag);
    };
  }, [open]);
  return [file, open];
}
