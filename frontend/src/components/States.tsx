import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Rings } from "./Rings";

export function Loading({ label }: { label: string }) {
  return (
    <div className="state state-loading" role="status">
      <Rings mood="loading" />
      <p>{label}</p>
    </div>
  );
}

/** `children` say what to do next. */
export function Empty({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="state">
      <Rings mood="empty" />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function ErrorState({ title, error, onRetry }: { title: string; error: Error; onRetry: () => void }) {
  return (
    <div className="state" role="alert">
      <Rings mood="error" />
      <h2>{title}</h2>
      <p>{error.message}</p>
      <Button icon={RotateCw} onClick={() => onRetry()}>
        Try again
      </Button>
    </div>
  );
}
