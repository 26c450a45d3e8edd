import { ChevronDown, type LucideIcon } from "lucide-react";
import { type ComponentProps, useId } from "react";

interface FieldProps extends ComponentProps<"input"> {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  icon?: LucideIcon;
  error?: string | null;
}

export function Field({ label, hideLabel, icon: Icon, error, className = "", ...input }: FieldProps) {
  const id = useId();
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id} className={hideLabel ? "visually-hidden" : "eyebrow"}>
        {label}
      </label>
      <div className="field-box">
        {Icon && <Icon />}
        <input
          id={id}
          aria-invalid={Boolean(error)}
          aria-describedby={error ? `${id}-error` : undefined}
          {...input}
        />
      </div>
      {error && (
        <p id={`${id}-error`} className="field-error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

export function Select({ label, ...select }: ComponentProps<"select"> & { label: string }) {
  return (
    <span className="select">
      <select aria-label={label} {...select} />
      <ChevronDown />
    </span>
  );
}
