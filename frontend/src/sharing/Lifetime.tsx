import { Select } from "../components/Field";
import { serverNow } from "../time/clock";

const HOURS = {
  "An hour": 1,
  "A day": 24,
  "A week": 168,
  "30 days": 720,
  "A year": 8760,
  "Until revoked": 0,
};

export const USUAL_HOURS = HOURS["A week"];

export const expiryAfter = (hours: number) => (hours ? Math.round(serverNow()) + hours * 3_600_000 : null);

export function Lifetime({ hours, onChange }: { hours: number; onChange: (hours: number) => void }) {
  return (
    <div className="field">
      <span className="eyebrow" aria-hidden="true">
        Works for
      </span>
      <Select label="Works for" value={hours} onChange={(event) => onChange(Number(event.target.value))}>
        {Object.entries(HOURS).map(([label, value]) => (
          <option key={label} value={value}>
            {label}
          </option>
        ))}
      </Select>
    </div>
  );
}
