import { Check, Copy } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { IconButton } from "./Button";

async function copy(element: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(element.textContent ?? "");
    return true;
  } catch {
    // Plain HTTP has no clipboard API. If this fails too, the text is left selected for the keyboard.
    getSelection()?.selectAllChildren(element);
    return document.execCommand("copy");
  }
}

/** A shell command, or other text to paste, with a copy button. */
export function Command({ children, label = "Copy command" }: { children: string; label?: string }) {
  const text = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  return (
    <div className="command">
      <code ref={text}>{children}</code>
      <IconButton
        icon={copied ? Check : Copy}
        label={copied ? "Copied" : label}
        onClick={async () => setCopied(text.current !== null && (await copy(text.current)))}
      />
    </div>
  );
}
