import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Takes files that are dropped or pasted anywhere on the page. Gives whether some are being dragged over it. */
export function useArrivingFiles(onFiles: (files: File[]) => void, onFolder: () => void): boolean {
  const [isDragging, setDragging] = useState(false);
  const latest = useRef({ onFiles, onFolder });
  latest.current = { onFiles, onFolder };

  useLayoutEffect(() => {
    const gone = new AbortController();
    // Each element that the pointer crosses sends an `enter` before the last one's `leave`.
    let depth = 0;

    function onDrag(type: "dragenter" | "dragover" | "dragleave" | "drop", depthAfter: () => number): void {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        depth = Math.max(0, depthAfter());
        setDragging(depth > 0);
        if (type === "drop") take(event.dataTransfer);
      };
      addEventListener(type, listener, gone);
    }

    function take({ items }: DataTransfer): void {
      const offered = [...items].filter(({ kind }) => kind === "file");
      const plain = offered.filter((item) => !item.webkitGetAsEntry()?.isDirectory);
      latest.current.onFiles(plain.flatMap((item) => item.getAsFile() ?? []));
      if (plain.length < offered.length) latest.current.onFolder();
    }

    function onPaste(event: ClipboardEvent): void {
      const data = event.clipboardData;
      // An office program copies text together with a picture of it. In a field, the text is what is meant.
      const isInField = event.target instanceof Element && event.target.matches("input, textarea");
      if (!data?.files.length || (isInField && data.types.includes("text/html") && data.getData("text/plain"))) return;
      event.preventDefault();
      take(data);
    }

    onDrag("dragenter", () => depth + 1);
    onDrag("dragover", () => depth);
    onDrag("dragleave", () => depth - 1);
    onDrag("drop", () => 0);
    document.addEventListener("paste", onPaste, gone);
    return () => gone.abort();
  }, []);
  return isDragging;
}
